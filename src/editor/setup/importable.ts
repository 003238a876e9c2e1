import * as vscode from 'vscode';
import { hasImportableFile } from '../../core/import/host-files';
import { HOSTS } from '../../core/import/hosts';
import { readSurroundings } from '../settings/sources';

/** Keeps the context key that makes an empty Servers view offer the import. */
export function watchImportableFiles(): vscode.Disposable {
  const update = (): void => {
    const found = hasImportableFile(readSurroundings().folders);
    void vscode.commands.executeCommand('setContext', 'mcpHost.hasImportableFile', found);
  };
  const files = HOSTS.flatMap(({ projectFile }) => projectFile ?? []);
  const watcher = vscode.workspace.createFileSystemWatcher(`{${files.map((file) => `**/${file}`).join(',')}}`);
  update();
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(update),
    watcher.onDidChange(update),
    watcher.onDidDelete(update),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
  );
}
