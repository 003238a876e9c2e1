import * as vscode from 'vscode';
import { offeredTool } from '../../core/agent/offered-tool';
import { t } from '../../core/base/l10n';
import type { Redactor } from '../../core/base/redactor';
import type { Grants } from '../../core/gate/types';
import type { Server, Servers } from '../../core/servers/types';
import { pick } from '../dialogs/inputs';
import type { Reports } from '../files/reports';
import { lookOf } from '../server-state';
import { plainLabel } from '../text';
import { LogChannels } from '../views/log-channels';
import type { ServerNode } from '../views/servers-view';
import { registerCommands } from './register';

/** A row gives its server. From the Command Palette, the user picks one. */
async function chooseServer(servers: Servers, node?: { server: Server }): Promise<Server> {
  if (node?.server) return node.server;
  const items = servers
    .all()
    .map((server) => ({ label: plainLabel(server.name), description: lookOf(server.state).label, server }));
  if (items.length === 0) throw new Error(t('There are no servers yet. Run "MCP Host: Add Server".'));
  return (await pick('MCP Host', t('Choose a server'), items)).server;
}

export function registerServerCommands({
  servers,
  grants,
  reports,
  redactor,
}: {
  servers: Servers;
  grants: Grants;
  reports: Reports;
  redactor: Redactor;
}): vscode.Disposable {
  const logs = new LogChannels(servers);
  const onServer = (action: (server: Server) => unknown) => async (node?: ServerNode) =>
    action(await chooseServer(servers, node));

  async function showDefinitions(node?: ServerNode): Promise<void> {
    const server = await chooseServer(servers, node);
    const told = node?.tool
      ? offeredTool(server.name, node.tool)
      : {
          instructions: server.catalog?.info.instructions,
          tools: [...server.enabledTools.values()].map((tool) => offeredTool(server.name, tool)),
        };
    const fileName = redactor.text(`${node?.tool?.name ?? server.name}.json`);
    await reports.show(fileName, JSON.stringify(redactor.json(told), null, 2), { preserveFocus: true });
  }

  const commands = registerCommands({
    startServer: onServer((server) => server.start()),
    stopServer: onServer((server) => server.stop()),
    restartServer: onServer((server) => server.restart()),
    signIn: onServer((server) => server.signIn()),
    signOut: onServer((server) => server.signOut()),
    showLog: onServer((server) => logs.show(server, 'log')),
    showTrace: onServer((server) => logs.show(server, 'trace')),
    showDefinitions,
    manageTrust: () => vscode.commands.executeCommand('workbench.trust.manage'),
    revokeGrant: ({ grant }: ServerNode) => grant && grants.revoke(grant.id),
  });
  return vscode.Disposable.from(logs, commands);
}
