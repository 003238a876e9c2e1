import * as vscode from 'vscode';
import { readServerEntries } from '../../core/config/entries';
import type { SettingsDiagnostic } from '../../core/config/types';
import type { HostSettings } from '../../core/host';
import { EnvFileWatcher } from './env-files';
import { SettingsProblems } from './problems';
import { readSources, readSurroundings, type SettingName } from './sources';

const SETTINGS: readonly SettingName[] = ['servers', 'approvals'];

/** Calls `apply` at once, and whenever settings, trust, the folders or an `envFile` change. */
export function watchSettings(
  context: vscode.ExtensionContext,
  apply: (settings: HostSettings) => Record<SettingName, SettingsDiagnostic[]>,
): vscode.Disposable {
  const problems = new SettingsProblems(context.globalStorageUri);
  const envFiles = new EnvFileWatcher(update);

  function update(): void {
    const surroundings = readSurroundings();
    const servers = readSources('servers');
    const diagnostics = apply({ servers, approvals: readSources('approvals'), surroundings });
    problems.show(SETTINGS.flatMap((setting) => diagnostics[setting].map((found) => ({ ...found, setting }))));
    const entries = JSON.stringify(servers).includes('"envFile"')
      ? readServerEntries(servers, surroundings).entries
      : [];
    envFiles.watch(entries.flatMap(({ envFile }) => envFile ?? []));
  }

  update();
  return vscode.Disposable.from(
    problems,
    envFiles,
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (SETTINGS.some((setting) => change.affectsConfiguration(`mcpHost.${setting}`))) update();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
    vscode.workspace.onDidGrantWorkspaceTrust(update),
  );
}
