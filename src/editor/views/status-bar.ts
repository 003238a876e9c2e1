import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { Servers } from '../../core/servers/types';
import { coalesce } from '../coalesce';
import { lookOf } from '../server-state';
import { tooltip } from '../text';

export function registerStatusBar(servers: Servers): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('mcpHost.status', vscode.StatusBarAlignment.Right);
  item.name = 'MCP Host';
  item.command = 'mcpHost.servers.focus';

  function update(): void {
    const all = servers.all().filter(({ state }) => state.kind !== 'disabled');
    const running = all.filter(({ state }) => state.kind === 'running').length;
    const troubled = all.filter(({ state }) => lookOf(state).needsAttention).length;
    // No spinner: animating one takes processor time from the servers that are starting.
    const icon = all.some(({ state }) => state.kind === 'starting') ? 'ellipsis' : 'plug';
    const summary = t('MCP servers: {0} of {1} running, {2} in need of attention', running, all.length, troubled);
    item.text = `$(${icon}) MCP ${running}/${all.length}${troubled > 0 ? ` $(warning) ${troubled}` : ''}`;
    item.accessibilityInformation = { label: summary };
    item.tooltip = tooltip(
      summary,
      all.map(({ name, state }) => `${name}: ${lookOf(state).label}`),
    );
    if (all.length > 0) item.show();
    else item.hide();
  }

  update();
  return vscode.Disposable.from(item, servers.onDidChange(coalesce(update, 200)));
}
