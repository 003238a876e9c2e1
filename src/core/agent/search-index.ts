import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Tool } from '@modelcontextprotocol/client';
import { isObject } from '../base/json';
import type { ServerInfo } from '../connection/types';
import { isAliasOf } from './aliases';
import { listOf, propertiesOf } from './schema-merge';
import { QueryReader } from './search-query';
import { Scorer, type Shard } from './search-score';
import { Analyzer } from './search-terms';

export interface SearchSource {
  name: string;
  info: Pick<ServerInfo, 'name' | 'description' | 'instructions'>;
  /** Indexed once for as long as this list keeps its identity. */
  tools: readonly Tool[];
  allowed: { has(tool: string): boolean };
}

const LENGTH_PENALTY = 0.75;
/** `typical` lengths are fixed, so that one server's index does not depend on the others. */
const FIELDS = {
  name: { weight: 3, typical: 3 },
  firstSentence: { weight: 1, typical: 8 },
  description: { weight: 1, typical: 25 },
  parameters: { weight: 0.5, typical: 25 },
  serverName: { weight: 2, typical: 3 },
  serverDescription: { weight: 1, typical: 25 },
};
const MAX_FIELD_CHARACTERS = 4000;
const NAMED_SCORE = 1e6;
const SLICE_MS = 10;

/** BM25F over each tool's name, description and parameters, and its server's name and description. */
export class SearchIndex {
  private readonly analyzer = new Analyzer();
  private readonly reader = new QueryReader(this.analyzer);
  private readonly shards = new WeakMap<readonly Tool[], Promise<Shard>>();
  private sliceEnd = 0;

  async search(sources: SearchSource[], query: string, limit: number): Promise<{ server: string; tool: Tool }[]> {
    const shards: Shard[] = [];
    this.sliceEnd = performance.now() + SLICE_MS;
    for (const source of sources) {
      if (!this.shards.has(source.tools)) this.shards.set(source.tools, this.build(source));
      shards.push(await this.shards.get(source.tools)!);
    }
    const scores = new Scorer(shards).score(this.reader.read(query));
    const exact = query.trim();
    const found: { server: string; tool: Tool; score: number }[] = [];
    let number = 0;
    for (const { name: server, tools, allowed } of sources) {
      for (const tool of tools) {
        const named = exact === tool.name || isAliasOf(exact, server, tool.name);
        const score = scores[number++]! + (named ? NAMED_SCORE : 0);
        if (score > 0 && allowed.has(tool.name)) found.push({ server, tool, score });
      }
    }
    // Tools of one name mostly do one job, so the others make way for something different.
    const names = new Set<string>();
    for (const item of found.sort(byScore)) {
      if (names.has(item.tool.name)) item.score /= 2;
      names.add(item.tool.name);
    }
    return found.sort(byScore).slice(0, limit);
  }

  private async build({ name, info, tools }: SearchSource): Promise<Shard> {
    const shard: Shard = { postings: new Map(), nameTerms: [] };
    const analyze = (text = ''): string[] => this.analyzer.terms(text.slice(0, MAX_FIELD_CHARACTERS));
    const add = (position: number, { weight, typical }: typeof FIELDS.name, terms: string[]): void => {
      const share = weight / (1 - LENGTH_PENALTY + (LENGTH_PENALTY * terms.length) / typical);
      for (const term of terms) {
        const list = shard.postings.get(term);
        if (!list) shard.postings.set(term, [position, share]);
        else if (list[list.length - 2] === position) list[list.length - 1]! += share;
        else list.push(position, share);
      }
    };
    const serverName = analyze(name);
    // Few servers describe themselves, but instructions tend to open with what the server is for.
    const serverDescription = analyze(info.description ?? info.instructions?.slice(0, 300));
    for (const [position, tool] of tools.entries()) {
      const nameTerms = analyze(tool.name);
      shard.nameTerms.push(nameTerms);
      add(position, FIELDS.name, nameTerms);
      add(position, FIELDS.firstSentence, analyze(tool.description?.trim().split(/\.\s|[。\n]/, 1)[0]));
      add(position, FIELDS.description, analyze(`${tool.title ?? ''} ${tool.description ?? ''}`));
      add(position, FIELDS.parameters, analyze(parameterText(tool)));
      add(position, FIELDS.serverName, serverName);
      add(position, FIELDS.serverDescription, serverDescription);
      if (performance.now() > this.sliceEnd) {
        await yieldToEventLoop();
        this.sliceEnd = performance.now() + SLICE_MS;
      }
    }
    return shard;
  }
}

function byScore(a: { score: number }, b: { score: number }): number {
  return b.score - a.score;
}

function parameterText(tool: Tool): string {
  let text = '';
  for (const [name, schema] of propertiesOf(tool.inputSchema)) {
    text += ` ${name}`;
    if (!isObject(schema)) continue;
    if (typeof schema.description === 'string') text += ` ${schema.description}`;
    for (const value of listOf(schema.enum)) if (typeof value === 'string') text += ` ${value}`;
  }
  return text;
}
