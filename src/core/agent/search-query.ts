import mime from 'mime';
import type { Analyzer } from './search-terms';

const MAX_QUERY_CHARACTERS = 4000;
const MAX_STEPS = 8;
const LITERAL_WEIGHT = 0.5;
const SYNONYM_WEIGHT = 0.75;
const BETWEEN_STEPS = /[.?!;]\s+|[\n。？！；]|\s(?:and|then)\s/i;

/** Tools name the same few operations in different words. */
const SAME_OPERATION = [
  'create add new generate',
  'read fetch load retrieve open view show',
  'write save store export',
  'update edit modify change',
  'delete remove erase',
  'search find lookup query',
  'run execute start launch',
  'stop kill terminate cancel',
];

/** A literal is an argument for some tool. Its kind says more about which tool than the words inside it do. */
const LITERALS: readonly (readonly [pattern: RegExp, kind: (literal: string) => string])[] = [
  [/\bhttps?:\/\/[!-~]+/g, () => 'url web'],
  [/(?<![\w/\\])(?:~|\.{1,2}|[a-zA-Z]:)?(?:[/\\][\p{L}\p{N}_.-]+){2,}/gu, (path) => `file path ${mediaType(path)}`],
];
const DOMAIN = /\b(?:www\.)?([a-z0-9-]{1,63})\.(?:com|org|net|io)\b/gi;
const ENCODED_DATA = /(?<![a-zA-Z0-9+])[a-zA-Z0-9+/=]{100,}/g;

/** Terms that stand for one thing, each with its weight. A tool scores for the best of them only. */
export type Concept = Map<string, number>;

export class QueryReader {
  private readonly operations: string[][];

  constructor(private readonly analyzer: Analyzer) {
    this.operations = SAME_OPERATION.map((verbs) => analyzer.terms(verbs));
  }

  /** The whole query, and each of its steps when it has several. */
  read(query: string): { whole: Concept[]; steps: Concept[][] } {
    const text = query.slice(0, MAX_QUERY_CHARACTERS).replace(ENCODED_DATA, ' ');
    const steps = text.split(BETWEEN_STEPS).filter((step) => step.trim());
    return {
      whole: this.concepts(text),
      steps: steps.length > 1 ? steps.slice(0, MAX_STEPS).map((step) => this.concepts(step)) : [],
    };
  }

  private concepts(text: string): Concept[] {
    const weights: Concept = new Map();
    for (const [pattern, kind] of LITERALS) {
      text = text.replace(pattern, (literal) => {
        for (const term of this.analyzer.terms(literal)) weights.set(term, LITERAL_WEIGHT);
        return ` ${kind(literal)} `;
      });
    }
    for (const term of this.analyzer.terms(text.replace(DOMAIN, '$1 domain url'))) weights.set(term, 1);

    const operations = this.operations
      .filter((verbs) => verbs.some((verb) => weights.get(verb) === 1))
      .map((verbs) => new Map(verbs.map((verb) => [verb, weights.get(verb) ?? SYNONYM_WEIGHT])));
    const others = [...weights].filter(([term]) => !operations.some((operation) => operation.has(term)));
    return [...operations, ...others.map((entry) => new Map([entry]))];
  }
}

/** `image/png` for a path that ends in `.png`. Nearly everything is `application` or `text`, so those say nothing. */
function mediaType(path: string): string {
  return mime.getType(path.replace(/\.$/, ''))?.replace(/^(?:application|text)\//, '') ?? '';
}
