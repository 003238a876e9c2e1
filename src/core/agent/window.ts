import type { Message } from '../base/chat-model';
import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import { TOKENS_PER_IMAGE } from '../base/tokens';
import { fairShare, fitsIn, takeTokens } from './budget';
import type { Excerpts } from './excerpts';
import { callsOf, contentOf, mapMessages, messageTokens, partTokens, textPart, userMessage } from './messages';

const OLD_PART_TOKENS = 300;
const LEAST_PART_TOKENS = 16;
/** When not everything fits, this much of the room goes to recent exchanges in full, and the rest to excerpts. */
const WHOLE_SHARE = 0.7;
const QUESTION_SHARE = 0.5;
const GAP_NOTE = '[Earlier messages or tool calls are left out for lack of room.]';

/**
 * A turn or a round, whose tool calls and results are kept or dropped together. It is prepared and measured once, and
 * only if the window reaches it, so a long chat costs no more than one that fills the window.
 */
export class Exchange {
  private prepared: Message[] | undefined;
  private measured: number | undefined;
  private shortened: Exchange | undefined;

  constructor(private readonly prepare: () => Message[]) {}

  get messages(): Message[] {
    return (this.prepared ??= this.prepare());
  }

  get tokens(): number {
    return (this.measured ??= messageTokens(this.messages));
  }

  inExcerpts(excerpts: Excerpts): Exchange {
    return (this.shortened ??= new Exchange(() => capParts(this.messages, OLD_PART_TOKENS, excerpts)));
  }
}

export interface Conversation {
  earlier: readonly Exchange[];
  opening: Message[];
  rounds: readonly Exchange[];
}

/** Caps every text, image and set of arguments at about `tokens`. */
export function capParts(messages: readonly Message[], tokens: number, excerpts: Excerpts): Message[] {
  return mapMessages(
    messages,
    (item) => {
      if (item.type === 'text') return textPart(excerpts.shorten(item.text, tokens));
      return tokens < TOKENS_PER_IMAGE ? textPart('[The image is left out for lack of room.]') : item;
    },
    (input) => {
      const json = JSON.stringify(input);
      return fitsIn(json, tokens) ? input : { argumentsShortened: takeTokens(json, tokens / 2 - 8) };
    },
  );
}

/** The request and the latest results come first, then this turn's other rounds, then earlier turns, newest first. */
export function fitWindow({ earlier, opening, rounds }: Conversation, tokens: number, excerpts: Excerpts): Message[] {
  const gap = [userMessage(GAP_NOTE)];
  let room = tokens - messageTokens(gap);
  const essential = fitEssential(opening, rounds.at(-1)?.messages ?? [], room, excerpts);
  room -= messageTokens(essential);
  const middle = fitNewest(rounds.slice(0, -1), room, excerpts);
  room -= middle.kept.reduce((sum, { tokens }) => sum + tokens, 0);
  const start = fitNewest(earlier, middle.complete ? room : 0, excerpts);
  return [
    ...(start.complete && middle.complete ? [] : gap),
    ...start.kept.flatMap(({ messages }) => messages),
    ...essential.slice(0, opening.length),
    ...middle.kept.flatMap(({ messages }) => messages),
    ...essential.slice(opening.length),
  ];
}

function fitNewest(
  exchanges: readonly Exchange[],
  room: number,
  excerpts: Excerpts,
): { kept: readonly Exchange[]; complete: boolean } {
  let total = 0;
  if (!exchanges.findLast(({ tokens }) => (total += tokens) > room)) return { kept: exchanges, complete: true };
  const kept: Exchange[] = [];
  let used = 0;
  let whole = true;
  for (const exchange of exchanges.toReversed()) {
    whole &&= used + exchange.tokens <= room * WHOLE_SHARE;
    let fitted = whole ? exchange : exchange.inExcerpts(excerpts);
    // The newest is what the next words most likely refer to, so it is squeezed rather than dropped.
    if (!whole && kept.length === 0) {
      const squeezed = squeeze(exchange.messages, room * WHOLE_SHARE, excerpts);
      if (!squeezed) break;
      fitted = new Exchange(() => squeezed);
    }
    if ((used += fitted.tokens) > room) break;
    kept.push(fitted);
  }
  return { kept: kept.reverse(), complete: kept.length === exchanges.length };
}

/** Shortens the largest parts until the whole fits. */
export function squeeze(messages: Message[], room: number, excerpts: Excerpts): Message[] | undefined {
  if (messageTokens(messages) <= room) return messages;
  const share = fairShare([...contentOf(messages), ...callsOf(messages)].map(partTokens), room);
  for (let cap = Math.min(share, room); cap >= LEAST_PART_TOKENS; cap *= 0.85) {
    const capped = capParts(messages, Math.floor(cap), excerpts);
    if (messageTokens(capped) <= room) return capped;
  }
  return undefined;
}

/** As a last resort it leaves out the first calls of the round, and says so, or the model would repeat them. */
function fitEssential(opening: Message[], round: Message[], room: number, excerpts: Excerpts): Message[] {
  const ids = callsOf(round).map(({ id }) => id);
  for (let kept = ids.length; ; kept = Math.floor(kept / 2)) {
    const dropped = new Set(ids.slice(0, ids.length - kept));
    const note = `[${dropped.size} more tool calls ran. They are left out for lack of room.]`;
    const rest = round.map(({ role, parts }) => ({
      role,
      parts: parts.filter((part) => !dropped.has('id' in part ? part.id : 'callId' in part ? part.callId : '')),
    }));
    const after = [...(dropped.size > 0 ? [userMessage(note)] : []), ...rest];
    const before = opening.slice(0, -1);
    // The user's own words are the last to be shortened.
    const questionRoom = Math.max(room - messageTokens([...before, ...after]), room * QUESTION_SHARE);
    const question = squeeze(opening.slice(-1), questionRoom, excerpts);
    const others = question && squeeze([...before, ...after], room - messageTokens(question), excerpts);
    if (others) return others.toSpliced(before.length, 0, ...question);
    if (kept <= 1) {
      throw new HostError('limit', t('The request does not fit this model. Attach less, or pick a larger model.'));
    }
  }
}
