import * as vscode from 'vscode';
import { HostError } from '../../core/base/errors';
import { isObject } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import { withServers } from '../../core/config/settings-text';
import { type NamedEntry, namedEntries } from '../../core/config/spellings';
import type { Folder } from '../../core/config/types';
import { type Addition, planAdditions, secretNamesIn, type Wanted } from '../../core/import/additions';
import type { Server } from '../../core/servers/types';
import { showError } from '../commands/register';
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

/** Adds servers to a settings file, with their tokens in secret storage. */
export async function saveServers(
  wanted: readonly Wanted[],
  target: SettingsTarget,
  services: SetupServices,
): Promise<Saved[]> {
  const { servers, vault } = services;
  const additions = planAdditions(wanted, {
    servers: takenNames(services),
    secrets: [...vault.list().map(({ name }) => name), ...secretNamesIn(entriesInSettings())],
  });
  const alreadyOpen = vscode.workspace.textDocuments;
  const editor = await openSettingsFile(target);
  // Secrets go first, because a user's server starts as soon as the file is saved.
  const secrets = additions.flatMap((addition) => [...addition.secrets]);
  try {
    for (const [name, value] of secrets) await vault.set(name, value);
    await write(editor, additions);
  } catch (error) {
    for (const [name] of secrets) await vault.forget(name);
    throw error;
  }
  // User settings open over the whole window, and would hide the result.
  if (target.scope === 'user' && !alreadyOpen.includes(editor.document)) {
    await runOn(editor, 'workbench.action.closeActiveEditor');
  }

  await waitFor(servers.onDidChange, () => additions.every(({ name }) => servers.find(name)) || undefined);
  const saved = additions.map((addition) => ({ ...addition, server: servers.find(addition.name) }));
  for (const { server, secrets } of saved) {
    for (const secret of secrets.keys()) {
      // Not awaited, so that Add gives its consent before the window asks for it.
      if (server?.plan) vault.give({ secret, entry: server.entry, plan: server.plan }).catch(showError);
    }
  }
  return saved;
}

/** The configuration API would write the whole setting anew, without its comments. */
async function write(editor: vscode.TextEditor, additions: readonly Addition[]): Promise<void> {
  const { document, options } = editor;
  const label = vscode.workspace.asRelativePath(document.uri);
  if (document.isDirty) throw new HostError('invalid', t('{0} has unsaved changes. Save it first.', label));
  const before = document.getText();
  const after = withServers(
    before,
    label,
    additions.map(({ name, definition }) => [name, definition]),
    {
      insertSpaces: options.insertSpaces === true,
      tabSize: Number(options.tabSize),
      eol: document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n',
    },
  );
  const whole = new vscode.Range(document.positionAt(0), document.positionAt(before.length));
  const edited = await editor.edit((builder) => builder.replace(whole, after));
  if (edited) await document.save();
  // Under code-server, the user's settings cannot be saved by their address.
  if (document.isDirty) await runOn(editor, 'workbench.action.files.save');
  if (!edited || document.isDirty) throw new HostError('unavailable', t('{0} could not be saved.', label));
}

async function runOn(editor: vscode.TextEditor, command: string): Promise<void> {
  if (vscode.window.activeTextEditor === editor) await vscode.commands.executeCommand(command);
}
