import type { Concept } from './search-query';

const SATURATION = 1.2;
const SERVER_WEIGHT = 0.5;

/** The index of one server. */
export interface Shard {
  /** For each term, pairs of a tool's position and the term's weight in that tool. */
  postings: Map<string, number[]>;
  /** For each tool. */
  nameTerms: string[][];
}

/** What one concept adds to each tool and each server that has it. */
interface Evidence {
  tools: number[];
  toolScores: number[];
  servers: Map<number, number>;
}

function rarity(count: number, total: number): number {
  return Math.log(1 + (total - count + 0.5) / (count + 0.5));
}

/** Scores one query. Tools are numbered through the shards in order, and one that matches nothing scores 0. */
export class Scorer {
  private readonly nameTerms: string[][] = [];
  private readonly serverOf: number[] = [];
  private readonly evidence = new Map<string, Evidence>();

  constructor(private readonly shards: Shard[]) {
    for (const [server, shard] of shards.entries()) {
      for (const terms of shard.nameTerms) {
        this.nameTerms.push(terms);
        this.serverOf.push(server);
      }
    }
  }

  /** The mean of the score for the whole query and for the step that suits each tool best. */
  score({ whole, steps }: { whole: Concept[]; steps: Concept[][] }): Float64Array {
    const scores = this.scoreConcepts(whole);
    const bestStep = new Float64Array(scores.length);
    for (const step of steps) {
      this.scoreConcepts(step).forEach((score, tool) => (bestStep[tool] = Math.max(score, bestStep[tool]!)));
    }
    return scores.map((score, tool) => (score + bestStep[tool]!) / 2);
  }

  /** BM25 for the tool, plus BM25 for its server as a whole, because the tools for a task tend to sit together. */
  private scoreConcepts(concepts: Concept[]): Float64Array {
    const scores = new Float64Array(this.nameTerms.length);
    const serverScores = new Float64Array(this.shards.length);
    for (const concept of concepts) {
      const key = [...concept].join();
      if (!this.evidence.has(key)) this.evidence.set(key, this.gather(concept));
      const { tools, toolScores, servers } = this.evidence.get(key)!;
      tools.forEach((tool, at) => (scores[tool]! += toolScores[at]!));
      servers.forEach((score, server) => (serverScores[server]! += score));
    }
    const weights = new Map(concepts.flatMap((concept) => [...concept]));
    for (let tool = 0; tool < scores.length; tool++) {
      if (scores[tool] === 0) continue;
      // A tool whose whole name is in the query counts double.
      const name = this.nameTerms[tool]!;
      const covered = name.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0) / (name.length || 1);
      scores[tool] = scores[tool]! * (1 + covered ** 2) + SERVER_WEIGHT * serverScores[this.serverOf[tool]!]!;
    }
    return scores;
  }

  private gather(concept: Concept): Evidence {
    const strengths = new Map<number, number>();
    for (const [term, weight] of concept) {
      let first = 0;
      for (const { postings, nameTerms } of this.shards) {
        const pairs = postings.get(term);
        for (let at = 0; pairs && at < pairs.length; at += 2) {
          const strength = (weight * pairs[at + 1]!) / (SATURATION + pairs[at + 1]!);
          if (strength > (strengths.get(first + pairs[at]!) ?? 0)) strengths.set(first + pairs[at]!, strength);
        }
        first += nameTerms.length;
      }
    }

    let peak = 0;
    const servers = new Map<number, number>();
    strengths.forEach((strength, tool) => {
      peak = Math.max(peak, strength);
      servers.set(this.serverOf[tool]!, (servers.get(this.serverOf[tool]!) ?? 0) + strength);
    });
    const amongServers = rarity(servers.size, this.shards.length);
    servers.forEach((sum, at) => servers.set(at, amongServers * Math.sqrt(sum / this.shards[at]!.nameTerms.length)));
    // A rare word that no tool is really about is most likely incidental.
    const worth = peak * rarity(strengths.size, this.nameTerms.length);
    return { tools: [...strengths.keys()], toolScores: [...strengths.values()].map((one) => one * worth), servers };
  }
}
