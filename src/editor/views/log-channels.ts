import * as vscode from 'vscode';
import { revealInvisible } from '../../core/base/text';
import type { Log, LogLine, Server, Servers } from '../../core/servers/types';
import { coalesce } from '../coalesce';
import { plainLabel } from '../text';

const CHANNEL_LIMIT = 8_000_000;

function format({ time, level, text }: LogLine): string {
  const localTime = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(11, -1);
  return `${localTime} [${level}] ${revealInvisible(text)}\n`;
}

function follow(log: Log, title: string): { channel: vscode.OutputChannel; following: vscode.Disposable } {
  const channel = vscode.window.createOutputChannel(title, 'log');
  let pending = log.lines().map(format).join('');
  let written = 0;
  let open = true;
  const flush = coalesce(() => {
    if (!open) return;
    // The channel keeps all that it is given, so past a limit it starts over from the bounded log.
    if (written > CHANNEL_LIMIT) {
      channel.replace(log.lines().map(format).join(''));
      written = 0;
    } else channel.append(pending);
    pending = '';
  }, 50);
  flush();
  const listening = log.onDidAppend((line) => {
    const text = format(line);
    written += text.length;
    if (written <= CHANNEL_LIMIT) pending += text;
    flush();
  });
  return { channel, following: vscode.Disposable.from({ dispose: () => (open = false) }, listening, channel) };
}

/** Output channels for servers' logs and traces. One is made only when the user asks to see it. */
export class LogChannels implements vscode.Disposable {
  private readonly shown = new Map<Log, ReturnType<typeof follow>>();
  private readonly removals: vscode.Disposable;

  constructor(servers: Servers) {
    this.removals = servers.onDidChange(({ server, what }) => {
      if (what !== 'removed') return;
      for (const log of [server.log, server.trace]) {
        this.shown.get(log)?.following.dispose();
        this.shown.delete(log);
      }
    });
  }

  show(server: Server, which: 'log' | 'trace'): void {
    const log = server[which];
    const title = `${which === 'log' ? 'MCP Host' : 'MCP Host JSON-RPC'}: ${plainLabel(server.name)}`;
    const shown = this.shown.get(log) ?? follow(log, title);
    this.shown.set(log, shown);
    shown.channel.show(true);
  }

  dispose(): void {
    this.removals.dispose();
    for (const { following } of this.shown.values()) following.dispose();
  }
}
