import { randomBytes } from 'node:crypto';
import type { ToolCallPart } from '../base/chat-model';
import { isObject } from '../base/json';

interface Draft {
  index: unknown;
  id: string;
  name: string;
  json: string;
}

/** Puts tool calls together from their fragments. Servers leave out, repeat and reuse both ids and indexes. */
export class ToolCalls {
  private drafts: Draft[] = [];

  /** False when the last call may have been cut short. */
  get looksWhole(): boolean {
    const last = this.drafts.at(-1);
    return !last || isWhole(last.json);
  }

  add(fragment: unknown): void {
    if (!isObject(fragment)) return;
    const { name: givenName, arguments: args } = isObject(fragment.function) ? fragment.function : {};
    const piece: Draft = {
      index: fragment.index ?? undefined,
      id: typeof fragment.id === 'string' ? fragment.id : '',
      name: typeof givenName === 'string' ? givenName : '',
      json: typeof args === 'string' ? args : isObject(args) ? JSON.stringify(args) : '',
    };
    const peers = this.drafts.filter(({ index }) => piece.index === undefined || index === piece.index);
    const draft = peers.findLast(({ id }) => piece.id && id === piece.id) ?? peers.at(-1);
    if (!draft || startsAnother(piece, draft)) {
      this.drafts.push(piece);
      return;
    }
    draft.id ||= piece.id;
    if (piece.name !== draft.name) draft.name += piece.name;
    // Some servers open a call with `{}` and then send the real arguments.
    draft.json = piece.json.trim() && draft.json === '{}' ? piece.json : draft.json + piece.json;
  }

  /** Drops the calls that may have been cut short, and says whether any is left. */
  keepWhole(): boolean {
    this.drafts = this.drafts.filter(({ json }) => isWhole(json));
    return this.drafts.length > 0;
  }

  /** Each call gets an id that is not in `usedIds`, because results find their calls by it. */
  finish(usedIds: ReadonlySet<string>): ToolCallPart[] {
    const taken = new Set(usedIds);
    return this.drafts
      .filter(({ name }) => name)
      .map((draft) => {
        // Nine letters and digits is the strictest form that a provider asks for.
        const id = draft.id && !taken.has(draft.id) ? draft.id : randomBytes(5).toString('hex').slice(1);
        taken.add(id);
        return { type: 'toolCall', id, name: draft.name, input: readArguments(draft.json) };
      });
  }
}

function startsAnother(piece: Draft, draft: Draft): boolean {
  if (!piece.name || !draft.name) return false;
  if (piece.id && draft.id && piece.id !== draft.id) return true;
  if (piece.name === draft.name) return piece.json.trimStart().startsWith('{') && isWhole(draft.json);
  // Before any arguments, another name is the rest of a name that was split.
  return draft.json !== '' || piece.index === undefined;
}

function isWhole(json: string): boolean {
  return parse(json) !== json;
}

/** What is not JSON stays text, so that the model can be told of its mistake. */
function readArguments(json: string): unknown {
  const value = json.trim() ? (parse(json) ?? {}) : {};
  // Small models sometimes encode the object twice.
  return typeof value === 'string' ? parse(value) : value;
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}
