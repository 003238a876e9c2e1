import * as vscode from 'vscode';
import { HostError } from '../../core/base/errors';
import { t } from '../../core/base/l10n';
import type { SettingPath, SettingsSource } from '../../core/config/types';
import type { SettingName } from './sources';
import { waitFor } from './wait-for';

export type SettingsTarget = Pick<SettingsSource, 'scope' | 'folder'>;

export interface SettingsPlace {
  source: SettingsTarget;
  setting: SettingName;
  path: SettingPath;
}

export function isUserSettings({ path }: vscode.Uri): boolean {
  return /\/(?:User|profiles\/[^/]+)\/settings\.json$/.test(path);
}

function isWorkspaceFile({ path }: vscode.Uri): boolean {
  return /(?:\.code-workspace|\/workspace\.json)$/.test(path);
}

function inWorkspaceFile({ scope }: SettingsTarget): boolean {
  return scope === 'workspace' && vscode.workspace.workspaceFile !== undefined;
}

function folderSettings({ folder }: SettingsTarget): vscode.Uri | undefined {
  const root = folder ? vscode.Uri.file(folder.path) : vscode.workspace.workspaceFolders?.[0]?.uri;
  return root && vscode.Uri.joinPath(root, '.vscode', 'settings.json');
}

/** The path of the setting itself, from the top of its file. */
export function pathOfSetting({ source, setting }: SettingsPlace): SettingPath {
  return [...(inWorkspaceFile(source) ? ['settings'] : []), 'mcpHost', setting];
}

/** No API names the user's settings file, or an untitled workspace's, so these are where they may be. */
export function possibleFiles(target: SettingsTarget, globalStorage: vscode.Uri): vscode.Uri[] {
  const open = vscode.workspace.textDocuments.map(({ uri }) => uri);
  if (target.scope === 'user') {
    const beside = ['../../settings.json', '../../../Machine/settings.json'];
    return [...open.filter(isUserSettings), ...beside.map((path) => vscode.Uri.joinPath(globalStorage, path))];
  }
  const file = inWorkspaceFile(target) ? vscode.workspace.workspaceFile : folderSettings(target);
  if (file?.scheme === 'untitled') return open.filter(isWorkspaceFile);
  return file ? [file] : [];
}

/** code-server shows us its user settings as `file:`, but to the editor that address is a second, separate document. */
export function asEditorKnowsIt(uri: vscode.Uri): vscode.Uri {
  const served = vscode.env.remoteName && uri.scheme === 'file' && isUserSettings(uri);
  return served ? uri.with({ scheme: 'vscode-remote' }) : uri;
}

/** Shows the target's settings file, which is made if there is none. */
export async function openSettingsFile(target: SettingsTarget): Promise<vscode.TextEditor> {
  const user = target.scope === 'user';
  const file = user || inWorkspaceFile(target) ? undefined : folderSettings(target);
  if (file) {
    const creation = new vscode.WorkspaceEdit();
    creation.createFile(file, { ignoreIfExists: true });
    await vscode.workspace.applyEdit(creation);
    return vscode.window.showTextDocument(file, { preview: false });
  }
  await vscode.commands.executeCommand(`workbench.action.${user ? 'openSettingsJson' : 'openWorkspaceSettingsFile'}`);
  const editor = await waitFor(vscode.window.onDidChangeActiveTextEditor, () => {
    const active = vscode.window.activeTextEditor;
    return active && (user ? isUserSettings : isWorkspaceFile)(active.document.uri) ? active : undefined;
  });
  if (!editor) throw new HostError('unavailable', t('The settings file did not open.'));
  return editor;
}
