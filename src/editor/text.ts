import * as vscode from 'vscode';
import { codeBlock, escapeMarkdown, oneLine, shorten } from '../core/base/text';

/** Foreign text for a label, a quick-pick or a notification, where `$(icon)` and `[text](link)` would be live. */
export function plainLabel(text: string, limit?: number): string {
  return oneLine(text, limit).replaceAll('$(', '$\u200a(').replaceAll('](', ']\u200a(');
}

/** A hover of a bold title and plain paragraphs, with `code` last. */
export function tooltip(title: string, paragraphs: (string | undefined)[], code?: string): vscode.MarkdownString {
  const body = paragraphs.flatMap((text) => (text ? [escapeMarkdown(shorten(text, 2000))] : []));
  const heading = `**${escapeMarkdown(oneLine(title))}**`;
  return new vscode.MarkdownString([heading, ...body].join('\n\n') + (code ? codeBlock(code) : ''));
}
