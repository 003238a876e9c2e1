/** Providers scale a large image down to about this. */
export const TOKENS_PER_IMAGE = 1600;

const LOWER = 0;
const UPPER = 1;
const DIGIT = 2;
const SPACE = 3;
const SYMBOL = 4;
const ALPHABETIC = 5;
const IDEOGRAPHIC = 6;
/** Tokens for the first character of a run of each kind, and for each further one. */
const FIRST = [0.75, 1.35, 1, 0.1, 0.7, 1, 1];
const FURTHER = [0.12, 0.4, 0.34, 0.07, 0.25, 0.3, 1];
const LONGEST_WORD = 12;

function kindOf(code: number): number {
  if (code >= 97 && code <= 122) return LOWER;
  if (code >= 65 && code <= 90) return UPPER;
  if (code >= 48 && code <= 57) return DIGIT;
  return code === 32 ? SPACE : code < 0x80 ? SYMBOL : code < 0x800 ? ALPHABETIC : IDEOGRAPHIC;
}

/**
 * Errs high. Asking the model to count would cost a round trip for every piece of text.
 * Tokenizers split where the kind of character changes, so ids and numbers cost far more than prose of their length.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previous = -1;
  let run = 0;
  for (let at = 0; at < text.length; at++) {
    const kind = kindOf(text.charCodeAt(at));
    run = kind === previous ? run + 1 : 0;
    if (run > LONGEST_WORD && kind <= UPPER) tokens += 0.6;
    else if (run > 0 || (kind === LOWER && previous === UPPER)) tokens += FURTHER[kind]!;
    else tokens += FIRST[kind]! + (kind === DIGIT && previous === SPACE ? 0.9 : 0);
    previous = kind;
  }
  return Math.ceil(tokens);
}
