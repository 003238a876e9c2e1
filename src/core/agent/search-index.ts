import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Tool } from '@modelcontextprotocol/client';
import { isObject } from '../base/json';
import type { ServerInfo } from '../connection/types';
import { listOf, propertiesOf } from './schema-merge';
import { Analyzer } from './search-terms';

export interface SearchSource {
  name: string;
  info: Pick<ServerInfo, 'name' | 'description' | 'instructions'>;
  /** Indexed once for as long as this list keeps its identity. */
  tools: readonly Tool[];
  allowed: { has(tool: string): boolean };
}

const K1 = 1.2;
const B = 0.75;
/** `typical` lengths are fixed, so that one server's index does not depend on the others. */
const FIELDS = {
  name: { weight: 3, typical: 3 },
  description: { weight: 1, typical: 25 },
  parameters: { weight: 0.5, typical: 25 },
  serverName: { weight: 2, typical: 3 },
  serverDescription: { weight: 1, typical: 25 },
};
const MAX_FIELD_CHARACTERS = 4000;
const MAX_QUERY_CHARACTERS = 4000;
const SLICE_MS = 10;

/** For each term, pairs of a tool's position and the term's weight in it. */
type Postings = Map<string, number[]>;

/** BM25F over each tool's name, description and parameters, and its server's name and description. */
export class SearchIndex {
  private readonly analyzer = new Analyzer();
  private readonly shards = new WeakMap<readonly Tool[], Promise<Postings>>();
  private sliceEnd = 0;

  async search(sources: SearchSource[], query: string, limit: number): Promise<{ server: string; tool: Tool }[]> {
    const shards: Postings[] = [];
    this.sliceEnd = performance.now() + SLICE_MS;
    for (const source of sources) {
      if (!this.shards.has(source.tools)) this.shards.set(source.tools, this.build(source));
      shards.push(await this.shards.get(source.tools)!);
    }
    const total = sources.reduce((sum, source) => sum + source.tools.length, 0);
    const scores = sources.map((source) => new Float64Array(source.tools.length));
    const terms = new Set<string>();
    this.analyzer.forEachTerm(query.slice(0, MAX_QUERY_CHARACTERS), (term) => terms.add(term));
    for (const term of terms) {
      const lists = shards.map((shard) => shard.get(term) ?? []);
      const count = lists.reduce((sum, list) => sum + list.length / 2, 0);
      const rarity = Math.log(1 + (total - count + 0.5) / (count + 0.5));
      lists.forEach((list, shard) => {
        for (let at = 0; at < list.length; at += 2) {
          scores[shard]![list[at]!]! += (rarity * list[at + 1]!) / (K1 + list[at + 1]!);
        }
      });
    }
    return sources
      .flatMap((source, shard) =>
        source.tools
          .map((tool, at) => ({ server: source.name, tool, score: scores[shard]![at]! }))
          .filter(({ tool, score }) => score > 0 && source.allowed.has(tool.name)),
      )
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
  }

  private async build({ name, info, tools }: SearchSource): Promise<Postings> {
    const postings: Postings = new Map();
    for (const [position, tool] of tools.entries()) {
      const add = (field: keyof typeof FIELDS, text: string): void => {
        const terms: string[] = [];
        this.analyzer.forEachTerm(text.slice(0, MAX_FIELD_CHARACTERS), (term) => terms.push(term));
        const weight = FIELDS[field].weight / (1 - B + (B * terms.length) / FIELDS[field].typical);
        for (const term of terms) {
          const list = postings.get(term);
          if (!list) postings.set(term, [position, weight]);
          else if (list.at(-2) === position) list[list.length - 1]! += weight;
          else list.push(position, weight);
        }
      };
      add('name', `${tool.name} ${tool.title ?? ''}`);
      add('description', tool.description ?? '');
      add('parameters', parameterText(tool));
      add('serverName', name);
      add('serverDescription', info.description ?? info.instructions ?? '');
      if (performance.now() > this.sliceEnd) {
        await yieldToEventLoop();
        this.sliceEnd = performance.now() + SLICE_MS;
      }
    }
    return postings;
  }
}

function parameterText(tool: Tool): string {
  return propertiesOf(tool.inputSchema)
    .flatMap(([name, schema]) => (isObject(schema) ? [name, schema.description, ...listOf(schema.enum)] : [name]))
    .filter((text) => typeof text === 'string')
    .join(' ');
}
