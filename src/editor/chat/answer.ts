import type { CallToolResult, ReadResourceResult } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import type { AgentEvent } from '../../core/agent/types';
import { t } from '../../core/base/l10n';
import type { Redactor } from '../../core/base/redactor';
import { codeBlock, escapeMarkdown, formatDuration, revealInvisible, shorten } from '../../core/base/text';
import type { DefinitionChange, Outcome } from '../../core/gate/types';
import { statusLook } from '../activity/status';
import type { ResourceTarget } from '../commands/resources';
import { plainLabel } from '../text';

const LINKED_COMMANDS = ['mcpHost.openCall', 'mcpHost.openResource', 'mcpHost.showDefinitionChange'];
const MOST_LISTED = 10;
const LONGEST_BLOCK = 20_000;

function link(label: string, command: string, ...args: unknown[]): string {
  // The editor decodes a command link twice, so the JSON must hold no percent sign.
  const json = JSON.stringify(args).replaceAll('%', '\\u0025');
  return `[${label}](command:${command}?${encodeURIComponent(json).replaceAll('(', '%28').replaceAll(')', '%29')})`;
}

/**
 * Writes one chat answer. Only the host's own lines may hold icons and command links, and the editor renders them
 * apart from the model's text, so the model can neither forge one nor swallow one in an open code block.
 */
export class Answer {
  private readonly running: vscode.Disposable[] = [];
  private readonly warnings: [icon: string, markdown: string][] = [];
  private readonly buttons: vscode.Command[] = [];
  private foldedWarnings = 0;

  constructor(
    readonly stream: vscode.ChatResponseStream,
    private readonly redactor: Redactor,
  ) {}

  /** Foreign text, fit to go into `line`. */
  plain(text: string, limit = 400): string {
    return escapeMarkdown(plainLabel(this.redactor.text(text.slice(0, limit * 8)), limit));
  }

  line(icon: string, markdown: string): void {
    const text = new vscode.MarkdownString(`\n\n$(${icon}) ${markdown}\n\n`, true);
    text.isTrusted = { enabledCommands: LINKED_COMMANDS };
    this.stream.markdown(text);
  }

  warn(text: string): void {
    this.warningLine('warning', this.plain(text, 1000));
  }

  /** The editor folds away all that precedes an answer's last run of text. So buttons go last, and a warning that a
   * progress message has cut off is said again. */
  finish(): void {
    for (const message of this.running.splice(0)) message.dispose();
    for (const [icon, markdown] of this.warnings.slice(0, this.foldedWarnings))
      this.line(icon, `${t('Earlier:')} ${markdown}`);
    for (const button of this.buttons) this.stream.button(button);
  }

  /** Foreign prose, which wraps where a code block would not. */
  quote(text: string): void {
    const lines = shorten(this.redactor.text(text), LONGEST_BLOCK).split(/\r?\n/);
    this.stream.markdown(lines.map((line) => `> ${escapeMarkdown(line)}  \n`).join(''));
  }

  code(text: string): void {
    const block = new vscode.MarkdownString(codeBlock(shorten(this.redactor.text(text), LONGEST_BLOCK)));
    block.isTrusted = { enabledCommands: [] };
    this.stream.markdown(block);
  }

  offer(title: string, command: string, ...args: unknown[]): void {
    this.buttons.push({ title, command, arguments: args });
  }

  definitionsChanged(changes: DefinitionChange[]): void {
    for (const { server, tool, before } of changes.slice(0, MOST_LISTED)) {
      const what =
        tool === undefined
          ? t('The instructions of {0} have changed.', server)
          : before
            ? t('The definition of {0} has changed.', `${server}/${tool}`)
            : t('{0} is a new tool.', `${server}/${tool}`);
      const diff = link(
        t('Show what changed'),
        'mcpHost.showDefinitionChange',
        server,
        ...(tool === undefined ? [] : [tool]),
      );
      this.warningLine('diff', `${this.plain(what)} ${diff}`);
    }
    if (changes.length > MOST_LISTED)
      this.warn(t('{0} more are marked in the Servers view.', changes.length - MOST_LISTED));
  }

  event(event: AgentEvent): void {
    switch (event.type) {
      case 'text':
        return this.stream.markdown(revealInvisible(event.text));
      case 'callStarted':
        // A progress message here would fold every earlier call out of sight.
        return void this.running.push(
          vscode.window.setStatusBarMessage(
            `$(loading~spin) ${plainLabel(this.redactor.text(`${event.server}/${event.tool}`))}`,
          ),
        );
      case 'progress': {
        const { progress, total, message } = event.progress;
        this.foldedWarnings = this.warnings.length;
        const amount = total ? `${Math.round((100 * progress) / total)}%` : progress;
        return this.stream.progress(this.plain(`${event.server}/${event.tool}: ${amount} ${message ?? ''}`));
      }
      case 'callEnded':
        this.running.shift()?.dispose();
        return this.outcome(`${event.outcome.server}/${event.outcome.subject}`, event.outcome);
      case 'resourceRead':
        return this.outcome(t('Read {0} from {1}', event.outcome.subject, event.outcome.server), event.outcome);
      case 'searched':
        return this.line(
          'search',
          this.plain(t('Searched the tools for "{0}" and found {1}', event.query, event.found)),
        );
      case 'notice':
        return this.line('info', this.plain(event.text));
    }
  }

  private warningLine(icon: string, markdown: string): void {
    this.warnings.push([icon, markdown]);
    this.line(icon, markdown);
  }

  private outcome(title: string, outcome: Outcome<CallToolResult> | Outcome<ReadResourceResult>): void {
    const { label, icon } = statusLook(outcome.status);
    const blocks = 'result' in outcome && 'content' in outcome.result ? (outcome.result as CallToolResult).content : [];
    const toolSaid = outcome.status === 'toolError' ? blocks.find((block) => block.type === 'text')?.text : undefined;
    const cause = 'error' in outcome ? outcome.error.message : toolSaid;
    const fields = [
      `**${this.plain(title)}**`,
      label,
      outcome.edited && t('with your edits'),
      outcome.status !== 'denied' && formatDuration(outcome.durationMs),
      link(t('Arguments and result'), 'mcpHost.openCall', outcome.recordId),
    ];
    const text = fields.filter(Boolean).join(' · ') + (cause ? `  \n${this.plain(cause)}` : '');
    if (outcome.status === 'done') this.line(icon, text);
    else this.warningLine(icon, text);

    const links = blocks.flatMap((block) => {
      if (block.type !== 'resource_link' || this.redactor.text(block.uri) !== block.uri) return [];
      const target: ResourceTarget = { serverName: outcome.server, uri: block.uri };
      return [link(this.plain(block.title ?? block.name, 80), 'mcpHost.openResource', target)];
    });
    if (links.length > 0) this.line('link', links.slice(0, 50).join(', '));
  }
}
