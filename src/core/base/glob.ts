import { t } from './l10n';

export type Glob = (text: string) => boolean;

export interface GlobOptions {
  /** Whether `*` and `?` match slashes and line breaks, as `**` always does. */
  crossSlashes: boolean;
  ignoreCase: boolean;
}

interface Step {
  accepts(character: string): boolean;
  repeats: boolean;
  literal?: string;
}

const TOKEN = /\[[!^]?[^\]]+\]|\{[^{}]*\}|(?<=^|\/)\*\*\/|\/\*\*$|\*+|./gsu;
const MOST_ALTERNATIVES = 256;

/**
 * Supports `*`, `**`, `?`, `[a-z]` and `{a,b}`, and throws a `SyntaxError` on anything half written.
 * Path glob libraries build regular expressions that skip line breaks and backtrack, and here a model writes the text.
 */
export function compileGlob(pattern: string, options: GlobOptions): Glob {
  if (/^!|[?*+@!]\(.*\|.*\)/s.test(pattern)) throw new SyntaxError(pattern);
  const fold = (text: string): string => (options.ignoreCase ? text.toLowerCase() : text);
  const alternatives = parse(fold(pattern), options).map((steps) => ({ steps, literals: literalRuns(steps) }));
  return (text) => {
    const folded = fold(text);
    // Looking for the plain parts first turns most long texts away at once.
    return alternatives.some(
      ({ steps, literals }) => literals.every((run) => folded.includes(run)) && matches(steps, folded),
    );
  };
}

/** Matches a tool's name, which is no path, against any of `patterns`. Throws a message for the user. */
export function compileNameGlobs(patterns: readonly string[]): Glob {
  const globs = patterns.map((pattern) => {
    try {
      return compileGlob(pattern, { crossSlashes: true, ignoreCase: false });
    } catch {
      throw new SyntaxError(t('"{0}" is not a glob. Use *, ?, [a-z] and {a,b}, and close each bracket.', pattern));
    }
  });
  return (name) => globs.some((glob) => glob(name));
}

function parse(pattern: string, options: GlobOptions): Step[][] {
  let alternatives: Step[][] = [[]];
  for (const token of pattern.match(TOKEN) ?? []) {
    const endings = stepsOf(token, options);
    alternatives = alternatives.flatMap((steps) => endings.map((ending) => [...steps, ...ending]));
    if (alternatives.length > MOST_ALTERNATIVES) throw new SyntaxError(pattern);
  }
  return alternatives;
}

function stepsOf(token: string, options: GlobOptions): Step[][] {
  const literal = (expected: string): Step => ({
    accepts: (character) => character === expected,
    repeats: false,
    literal: expected,
  });
  const anything: Step = { accepts: () => true, repeats: true };
  const inSegment = (character: string): boolean => options.crossSlashes || !'/\\\r\n'.includes(character);
  if (token === '**/') return [[], [anything, literal('/')]];
  if (token === '/**') return [[], [literal('/'), anything]];
  if (token.startsWith('**')) return [[anything]];
  if (token === '*' || token === '?') return [[{ accepts: inSegment, repeats: token === '*' }]];
  if (token === '[' || token === '{') throw new SyntaxError(token);
  const inner = token.slice(1, -1);
  if (token.startsWith('{')) return inner.split(',').flatMap((part) => parse(part, options));
  if (!token.startsWith('[')) return [[literal(token)]];
  const set = new RegExp(`[${inner.replace(/^!/, '^').replaceAll('\\', '\\\\')}]`, 'u');
  return [[{ accepts: (character) => set.test(character), repeats: false }]];
}

function literalRuns(steps: readonly Step[]): string[] {
  return steps
    .map(({ literal }) => literal ?? '\0')
    .join('')
    .split('\0');
}

/** Follows every way through the steps at once, so the time is linear in the text. */
function matches(steps: readonly Step[], text: string): boolean {
  const enter = (states: number[], first: number): void => {
    for (let state = first; !states.includes(state); state++) {
      states.push(state);
      if (!steps[state]?.repeats) return;
    }
  };
  let states: number[] = [];
  enter(states, 0);
  for (const character of text) {
    const next: number[] = [];
    for (const state of states) {
      const step = steps[state];
      if (step?.accepts(character)) enter(next, step.repeats ? state : state + 1);
    }
    if (next.length === 0) return false;
    states = next;
  }
  return states.includes(steps.length);
}
