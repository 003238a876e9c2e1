import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Folder, SettingsSource, Surroundings } from '../../core/config/types';

export type SettingName = 'servers' | 'approvals';

/** In a remote window the extension runs beside the workspace, and sees its folders as `file:` too. */
function foldersOnDisk(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}

function toFolder({ name, uri }: vscode.WorkspaceFolder): Folder {
  return { name, path: uri.fsPath };
}

export function readSurroundings(): Surroundings {
  const { isTrusted, workspaceFile, workspaceFolders } = vscode.workspace;
  return {
    trusted: isTrusted,
    workspaceId: (workspaceFile ?? workspaceFolders?.[0]?.uri)?.toString() ?? 'empty',
    folders: foldersOnDisk().map(toFolder),
    home: homedir(),
    env: process.env,
  };
}

/** Each scope by itself, because `get` would merge the fields of entries that share a name. */
export function readSources(setting: SettingName): SettingsSource[] {
  const inspect = (folder?: vscode.Uri) =>
    vscode.workspace.getConfiguration('mcpHost', folder ?? null).inspect(setting);
  const window = inspect();
  // A lone folder's settings are the workspace's, and the editor reports them as both.
  const folders = vscode.workspace.workspaceFile ? foldersOnDisk() : [];
  const sources: SettingsSource[] = [
    { scope: 'user', value: window?.globalValue },
    { scope: 'workspace', value: window?.workspaceValue },
    ...folders.map((folder) => ({
      scope: 'folder' as const,
      folder: toFolder(folder),
      value: inspect(folder.uri)?.workspaceFolderValue,
    })),
  ];
  return sources.filter(({ value }) => value !== undefined);
}
