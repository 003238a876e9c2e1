import { canonicalJson, type JsonObject } from '../base/json';

/** A tool's whole definition, laid out for a diff: the description as prose, then the rest. */
export function definitionText({ description, ...rest }: JsonObject): string {
  return `${typeof description === 'string' ? description : ''}\n\n${canonicalJson(rest, 2)}\n`;
}
