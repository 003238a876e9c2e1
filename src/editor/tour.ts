import * as vscode from 'vscode';
import { Stored } from '../core/base/stores';
import type { SettingsSource } from '../core/config/types';
import type { Servers } from '../core/servers/types';
import { registerCommands } from './commands/register';

export const TOUR_NAME = 'tour';

/** The bundled server. It is kept out of the settings files, because its path changes with every update. */
export class Tour {
  private readonly on: Stored<boolean>;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.on = new Stored(context.workspaceState, 'tour', 1, false);
  }

  sources(): SettingsSource[] {
    if (!this.on.get()) return [];
    const script = this.context.asAbsolutePath('dist/tour.js');
    const entry = { command: process.execPath, args: [script], env: { ELECTRON_RUN_AS_NODE: '1' } };
    return [{ scope: 'user', value: { [TOUR_NAME]: entry } }];
  }

  register(servers: Servers, reconfigure: () => void): vscode.Disposable {
    const publish = (): unknown => vscode.commands.executeCommand('setContext', 'mcpHost.tourOn', this.on.get());
    const turn = async (on: boolean): Promise<void> => {
      await this.on.set(on);
      reconfigure();
      publish();
    };
    publish();
    return registerCommands({
      async startTour() {
        await turn(true);
        void vscode.commands.executeCommand('workbench.view.extension.mcpHost');
        await servers.get(TOUR_NAME).start();
      },
      endTour: () => turn(false),
    });
  }
}
