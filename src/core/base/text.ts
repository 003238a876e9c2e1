// Controls, bidi marks, zero-width and tag characters can hide or reorder what the user reads.
const INVISIBLE = /[^\P{Cc}\t\r\n]|[\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

/** Spells out invisible characters as JSON escapes, so JSON text keeps its meaning. */
export function revealInvisible(text: string): string {
  return text.replace(INVISIBLE, (found) =>
    found
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).toWellFormed()}…` : text;
}

export function oneLine(text: string, limit = 200): string {
  return shorten(
    revealInvisible(
      text
        .slice(0, limit * 8)
        .replace(/\s+/g, ' ')
        .trim(),
    ),
    limit,
  );
}

/** Markdown that renders as exactly `text`, on one line. Escaping `:`, `.` and `@` stops autolinks. */
export function escapeMarkdown(text: string): string {
  return revealInvisible(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_{}[\]()<>#+\-!|~&$:.@=]/g, '\\$&');
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** A Markdown code block that `text` cannot end. */
export function codeBlock(text: string, language = 'text'): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `\n\n${fence}${language}\n${revealInvisible(text)}\n${fence}\n\n`;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}
