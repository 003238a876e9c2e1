import type { PromptArgument } from '@modelcontextprotocol/client';
import { escapeRegExp } from '../base/text';

// Curly quotes and the full-width signs are what autocorrect and Chinese keyboards type.
const NAME = /[^\s=＝"'“‘]+/u.source;
const QUOTED = /"(?:\\"|[^"])*"|'[^']*'|“[^”]*”|‘[^’]*’/u.source;

interface Token {
  start: number;
  end: number;
  /** The declared argument that it names. */
  argument?: string;
  /** A name that the prompt does not declare. */
  stranger?: string;
  value: string;
  quoted: boolean;
}

export interface ParsedArguments {
  values: Record<string, string>;
  /** What followed the arguments, as typed. */
  rest: string;
  unknownName?: string;
}

/** Blanks before `=` and a comma between arguments count only beside a declared name. Elsewhere they are text. */
function tokenPattern(declared: readonly PromptArgument[]): RegExp {
  const known = `(?:${declared.map(({ name }) => escapeRegExp(name)).join('|')})`;
  // A prompt with one argument is often given code, such as `query = "…"`.
  const spaced = declared.length > 1 ? `${known}(?= +[=＝] )|` : '';
  const label = `(?<name>${spaced}${NAME}(?=[=＝]))(?: +[=＝] +|[=＝])`;
  const comma = `[,，](?=\\s*${known} *[=＝])`;
  const value = `(?<quoted>${QUOTED})(?:${comma}|,?(?=\\s|$))|(?<bare>\\S+?)(?:${comma}|(?=\\s|$))`;
  return new RegExp(`(?:${label})?(?:${value})`, 'giu');
}

function tokenize(text: string, declared: readonly PromptArgument[]): Token[] {
  const find = (typed: string): string | undefined =>
    (
      declared.find(({ name }) => name === typed) ??
      declared.find(({ name }) => name.toLowerCase() === typed.toLowerCase())
    )?.name;
  return [...text.matchAll(tokenPattern(declared))].map((match) => {
    const { quoted, bare = '' } = match.groups ?? {};
    const emptied = match.groups?.name === undefined && /[=＝]$/.test(bare) ? find(bare.slice(0, -1)) : undefined;
    const name = match.groups?.name;
    const argument = name === undefined ? emptied : find(name);
    // A URL with a query is a value, not a misspelt name.
    const stranger = !argument && name !== undefined && /^[\p{L}\d_-]+$/u.test(name) ? name : undefined;
    const isValueOnly = name !== undefined && !argument;
    const value = isValueOnly ? match[0] : emptied ? '' : (quoted?.slice(1, -1).replaceAll('\\"', '"') ?? bare);
    const end = match.index + match[0].length;
    return { start: match.index, end, argument, stranger, value, quoted: quoted !== undefined && !isValueOnly };
  });
}

/**
 * Values by position come first, then `name=value`. A bare word after those, or one that no argument needs, starts
 * the free text. A prompt with one argument takes a whole sentence.
 */
export function parseArguments(typed: string, declared: readonly PromptArgument[]): ParsedArguments {
  const text = typed.trim();
  const tokens = tokenize(text, declared);
  const [first] = tokens;
  const [only] = declared;
  if (!first || !only) return { values: {}, rest: text };
  const isSentence = !first.argument && !first.quoted;
  if (declared.length === 1 && isSentence) return { values: { [only.name]: text }, rest: '' };

  const values = new Map<string, string>();
  const used = new Set<Token>();
  for (const token of tokens) {
    if (!token.argument || values.has(token.argument)) continue;
    values.set(token.argument, token.value);
    used.add(token);
  }

  const open = declared.filter(({ name }) => !values.has(name));
  const firstNamed = tokens.findIndex((token) => used.has(token));
  const loose = tokens.filter((token) => !used.has(token));
  const leading = tokens.slice(0, Math.max(firstNamed, 0));
  const [lastOpen] = open;
  if (
    lastOpen &&
    open.length === 1 &&
    leading.length > 1 &&
    leading.every((token) => !token.quoted && !token.stranger)
  ) {
    values.set(lastOpen.name, text.slice(0, leading.at(-1)?.end).replace(/[,，]$/, ''));
    for (const token of leading) used.add(token);
  } else {
    for (const [index, { name, required }] of open.entries()) {
      const token = loose[index];
      if (!token || token.stranger) break;
      const followsNamed = firstNamed >= 0 && index >= leading.length;
      const isLikelyText = followsNamed || (!required && loose.length > open.length);
      if (!token.quoted && isLikelyText) break;
      values.set(name, token.value);
      used.add(token);
    }
  }

  const restStart = tokens.find((token) => !used.has(token));
  const rest = tokens
    .map((token, index) => (used.has(token) ? '' : text.slice(token.start, tokens[index + 1]?.start)))
    .join('')
    .trim();
  return { values: Object.fromEntries(values), rest, ...(restStart?.stranger && { unknownName: restStart.stranger }) };
}

/** Writes a value so that `parseArguments` reads it back. */
export function quoteValue(value: string): string {
  return /^[^\s"'“‘,，]+$/.test(value) ? value : `"${value.replaceAll('"', '\\"')}"`;
}
