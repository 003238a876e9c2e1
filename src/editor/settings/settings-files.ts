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
  return /\/(?:User|Machine|profiles\/[^/]+)\/settings\.json$/.test(path);
}

function inWorkspaceFile({ scope, folder }: SettingsTarget): boolean {
  return scope === 'workspace' && !folder && vscode.workspace.workspaceFile !== undefined;
}

function folderSettings({ folder }: SettingsTarget): vscode.Uri | undefined {
  const root = folder ? vscode.Uri.file(folder.path) : vscode.workspace.workspaceFolders?.[0]?.uri;
  return root && vscode.Uri.joinPath(root, '.vscode', 'settings.json');
}

/** No API names the user's settings file, so these are where it may be. */
function possibleFiles(target: SettingsTarget, globalStorage: vscode.Uri): (vscode.Uri | undefined)[] {
  const open = vscode.workspace.textDocuments.map(({ uri }) => uri);
  if (target.scope === 'user') {
    const beside = ['../../settings.json', '../../../Machine/settings.json'];
    return [...open.filter(isUserSettings), ...beside.map((path) => vscode.Uri.joinPath(globalStorage, path))];
  }
  if (!inWorkspaceFile(target)) return [folderSettings(target)];
  const { workspaceFile } = vscode.workspace;
  return [
    workspaceFile?.scheme === 'untitled' ? open.find(({ path }) => path.endsWith('/workspace.json')) : workspaceFile,
  ];
}

/** Finds where settings were typed. It parses each file once, so make a new one when files may have changed. */
export class SettingsFinder {
  private readonly files = new Map<string, ReturnType<typeof parseFile>>();

  constructor(private readonly globalStorage: vscode.Uri) {}

  async find({ source, setting, path }: SettingsPlace): Promise<vscode.Location | undefined> {
    const prefix = [...(inWorkspaceFile(source) ? ['settings'] : []), 'mcpHost', setting];
    for (const uri of possibleFiles(source, this.globalStorage)) {
      if (!uri) continue;
      const parsing = this.files.get(uri.toString()) ?? parseFile(uri);
      this.files.set(uri.toString(), parsing);
      const file = await parsing;
      const span = file?.locate([...prefix, ...path]);
      // Without the entry itself, this is some other profile's file.
      if (!file || !span || span.depth < prefix.length + Math.min(path.length, 1)) continue;
      const { document } = file;
      const range = new vscode.Range(document.positionAt(span.offset), document.positionAt(span.offset + span.length));
      return new vscode.Location(document.uri, range);
    }
    return undefined;
  }
}

async function parseFile(uri: vscode.Uri) {
  const { locator } = await import('../../core/config/settings-text');
  try {
    const document = await vscode.workspace.openTextDocument(uri);
    return { document, locate: locator(document.getText()) };
  } catch {
    return undefined;
  }
}

/** Shows the target's settings file, which is made if there is none. */
export async function openSettingsFile(target: SettingsTarget): Promise<vscode.TextEditor> {
  const file = target.scope === 'user' || inWorkspaceFile(target) ? undefined : folderSettings(target);
  if (file) {
    const creation = new vscode.WorkspaceEdit();
    creation.createFile(file, { ignoreIfExists: true });
    await vscode.workspace.applyEdit(creation);
    return vscode.window.showTextDocument(file, { preview: false });
  }
  const user = target.scope === 'user';
  await vscode.commands.executeCommand(`workbench.action.${user ? 'openSettingsJson' : 'openWorkspaceSettingsFile'}`);
  const editor = await waitFor(vscode.window.onDidChangeVisibleTextEditors, () =>
    vscode.window.visibleTextEditors.find(({ document: { uri } }) =>
      user
        ? isUserSettings(uri) && !uri.path.includes('/Machine/')
        : /(?:\.code-workspace|\/workspace\.json)$/.test(uri.path),
    ),
  );
  if (!editor) throw new HostError('unavailable', t('The settings file did not open.'));
  return editor;
}

export async function revealSetting(place: SettingsPlace, globalStorage: vscode.Uri): Promise<void> {
  const editor = await openSettingsFile(place.source);
  const location = await new SettingsFinder(globalStorage).find(place);
  if (location)
    await vscode.window.showTextDocument(location.uri, { selection: location.range, viewColumn: editor.viewColumn });
}
