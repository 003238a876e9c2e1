import * as vscode from 'vscode';
import type { Server } from '../../core/servers/types';
import { registerCommands } from '../commands/register';
import { revealSetting } from '../settings/locate';
import { watchImportableFiles } from './importable';
import { changeSecret, followSecrets, forgetSecret } from './secret-commands';
import type { SetupServices } from './services';

export function registerSetup(services: SetupServices): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommands({
      addServer: async () => (await import('./add-server')).addServer(services),
      importServers: async () => (await import('./import-servers')).importServers(services),
      editServer: (node?: { server?: Server }) => {
        const { source, path } = node?.server?.entry.definedAt ?? usualPlace(services);
        return revealSetting({ source, setting: 'servers', path });
      },
      changeSecret: () => changeSecret(services),
      forgetSecret: () => forgetSecret(services),
    }),
    followSecrets(services),
    watchImportableFiles(),
  );
}

/** The workspace's settings if they define a server, and otherwise the user's. */
function usualPlace({ servers }: SetupServices): Server['entry']['definedAt'] {
  const source = servers.all().find(({ entry }) => entry.scope !== 'user')?.entry.definedAt.source;
  return { source: source ?? { scope: 'user', value: undefined }, path: [] };
}
