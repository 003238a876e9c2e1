import * as vscode from 'vscode';
import { HostError } from '../../core/base/errors';
import { isObject } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import { withServers } from '../../core/config/settings-text';
import { type NamedEntry, namedEntries } from '../../core/config/spellings';
import type { Folder } from '../../core/config/types';
import { type Addition, planAdditions, secretNamesIn, type Wanted } from '../../core/import/additions';
import type { Server } from '../../core/servers/types';
import { openSettingsFile, type SettingsTarget } from '../settings/settings-files';
import { readSources } from '../settings/sources';
import { waitFor } from '../settings/wait-for';
import type { SetupServices } from './services';

export interface Saved extends Addition {
  /** Absent if the editor never applied the change. */
  server: Server | undefined;
}

/** A folder's own settings, or without one the user's. */
export function targetOf(folder: Folder | undefined): SettingsTarget {
  return folder ? { scope: 'folder', folder } : { scope: 'user' };
}

/** In every scope, shadowed or not. */
export function entriesInSettings(): NamedEntry[] {
  return readSources('servers').flatMap(({ value }) => (isObject(value) ? namedEntries(value) : []));
}

export function takenNames({ servers }: SetupServices): string[] {
  return [...entriesInSettings(), ...servers.all()].map(({ name }) => name.trim());
}

/** Adds servers to a settings file, with their tokens in secret storage. `agreed` also consents to their launches. */
export async function saveServers(
  wanted: readonly Wanted[],
  { target, agreed }: { target: SettingsTarget; agreed: boolean },
  services: SetupServices,
): Promise<Saved[]> {
  const { servers, vault } = services;
  const additions = planAdditions(wanted, {
    servers: takenNames(services),
    secrets: [...vault.list().map(({ name }) => name), ...secretNamesIn(entriesInSettings())],
  });
  const alreadyOpen = vscode.workspace.textDocuments;
  const editor = await openSettingsFile(target);
  // This throws for a file that cannot take them, before anything is stored.
  editedText(editor, additions);
  // Secrets go first, because a user's server starts as soon as the file is saved.
  for (const [name, value] of additions.flatMap(({ secrets }) => [...secrets])) await vault.set(name, value);
  await replaceText(editor, editedText(editor, additions));

  // The servers can appear before the save returns, and the window would then ask for consent.
  const admitted = waitFor(
    servers.onDidChange,
    () => additions.every(({ name }) => servers.find(name)) || undefined,
  ).then(() => Promise.all(additions.map((addition) => admit(addition, agreed, services))));
  // User settings open over the whole window, and would hide the result.
  const [saved] = await Promise.all([
    admitted,
    save(editor, target.scope === 'user' && !alreadyOpen.includes(editor.document)),
  ]);
  return saved;
}

async function admit(addition: Addition, agreed: boolean, { servers, vault }: SetupServices): Promise<Saved> {
  const server = servers.find(addition.name);
  if (server?.plan) {
    const { entry, plan } = server;
    await Promise.all([
      ...[...addition.secrets.keys()].map((secret) => vault.give({ secret, entry, plan })),
      ...(agreed && server.state.kind === 'needsConsent' ? [servers.approve([{ server, plan }])] : []),
    ]);
  }
  return { ...addition, server };
}

/** The configuration API would write the whole setting anew, without its comments. */
function editedText({ document, options }: vscode.TextEditor, additions: readonly Addition[]): string {
  const label = vscode.workspace.asRelativePath(document.uri);
  if (document.isDirty) throw new HostError('invalid', t('{0} has unsaved changes. Save it first.', label));
  const entries = additions.map(({ name, definition }) => [name, definition] as const);
  return withServers(document.getText(), label, entries, {
    insertSpaces: options.insertSpaces === true,
    tabSize: Number(options.tabSize),
    eol: document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n',
  });
}

// Under code-server the user's settings cannot be reached by their address, so these two go through the editor.
async function replaceText(editor: vscode.TextEditor, text: string): Promise<void> {
  const whole = new vscode.Range(0, 0, editor.document.lineCount, 0);
  if (!(await editor.edit((builder) => builder.replace(whole, text)))) throw notSaved(editor);
}

async function save(editor: vscode.TextEditor, thenClose: boolean): Promise<void> {
  const { document } = editor;
  const isActive = (): boolean => vscode.window.activeTextEditor?.document === document;
  await (isActive() ? vscode.commands.executeCommand('workbench.action.files.save') : document.save());
  if (!(await waitFor(vscode.workspace.onDidChangeTextDocument, () => !document.isDirty || undefined)))
    throw notSaved(editor);
  if (thenClose && isActive()) await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
}

function notSaved({ document }: vscode.TextEditor): HostError {
  return new HostError('unavailable', t('{0} could not be saved.', vscode.workspace.asRelativePath(document.uri)));
}
