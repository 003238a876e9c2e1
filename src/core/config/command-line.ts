import parse, { type ParseEntry } from 'shell-quote/parse';
import { t } from '../base/l10n';
import { SettingError } from './setting-error';

const WINDOWS_PATH = /(?:\b[A-Za-z]:|\.|\w)\\[\p{L}\p{N}.]|(?:^|\s)\\\\\w/u;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

export interface CommandLine {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** Splits as a shell would, and leaves variables for later. Nothing is run through a shell. */
export function splitCommandLine(line: string): CommandLine {
  const words = wordsOf(line);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  const [command, ...args] = start < 0 ? [] : words.slice(start);
  if (!command) throw new SettingError(t('The command line names no program.'));
  const assignments = words.slice(0, start).map((word) => ASSIGNMENT.exec(word)!.slice(1) as [string, string]);
  return { command, args, env: Object.fromEntries(assignments) };
}

function wordsOf(typed: string): string[] {
  // An input box turns a continued line's break into a space.
  const line = typed.replace(/\s[\\^`](?:\s+|$)/g, ' ').replaceAll('\u00a0', ' ');
  const windows = WINDOWS_PATH.test(line);
  const quoted = windows ? /"[^"]*"|'[^']*'/g : /\\.|"(?:\\.|[^"\\])*"|'[^']*'/gs;
  if (/["']|(?:^|[\s=])[“‘]/.test(line.replace(quoted, ''))) {
    throw new SettingError(t('The command line has a quote that is not closed, or a curly one.'));
  }
  return shellWords(line, windows ? '\0' : '\\').flatMap((word) => {
    if (typeof word === 'string') return [word];
    if ('comment' in word) return [];
    if (word.op === 'glob') return [word.pattern];
    throw new SettingError(
      t('The command line has "{0}", which needs a shell. Quote it, or run the line with "sh -c".', word.op),
    );
  });
}

function shellWords(line: string, escape: string): ParseEntry[] {
  try {
    return parse<string>(line, (name) => (name ? `\${${name}}` : '$'), { escape });
  } catch {
    // The parser's own message quotes the line, which may hold a token.
    throw new SettingError(t('A variable has no closing brace.'));
  }
}

/** For reading, not for a shell. */
export function joinCommandLine(words: readonly string[]): string {
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', '\\"')}"`)).join(' ');
}
