import type { JsonObject } from '../base/json';
import { revealInvisible } from '../base/text';

const ROOM = 600;
const LEAST_PER_ARGUMENT = 40;

/** `name: value` for each argument. Long values share the room, so that none can push another out of sight. */
export function summarizeArguments(args: JsonObject): { text: string; shortened: boolean } {
  const pieces = Object.entries(args).map(([key, value]) => {
    const name = /^[\p{L}\p{N}_.-]+$/u.test(key) ? key : JSON.stringify(key);
    // A run of blanks would be drawn as one.
    return revealInvisible(`${name}: ${JSON.stringify(value)}`).replace(/(?<=\s)\s|[^\S ]/g, '␣');
  });
  const shown = pieces.slice(0, ROOM / LEAST_PER_ARGUMENT);
  const lengths = shown.map(({ length }) => length).toSorted((a, b) => a - b);
  let room = ROOM;
  let share = ROOM;
  for (const [index, length] of lengths.entries()) {
    share = Math.floor(room / (lengths.length - index));
    if (length > share) break;
    room -= length;
  }
  const half = Math.floor(share / 2) - 1;
  const fitted = shown.map((piece) =>
    piece.length > share ? `${piece.slice(0, half)} … ${piece.slice(-half)}`.toWellFormed() : piece,
  );
  return {
    text: [...fitted, ...(shown.length < pieces.length ? ['…'] : [])].join(', '),
    shortened: shown.length < pieces.length || shown.some(({ length }) => length > share),
  };
}
