import path from 'node:path';
import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { Definition } from '../../core/config/fields';
import type { Surroundings } from '../../core/config/types';
import { likeness, summaryOf } from '../../core/import/additions';
import { findHostFiles, type HostFile } from '../../core/import/host-files';
import { type Found, readHostFiles } from '../../core/import/read-hosts';
import { readSurroundings } from '../settings/sources';
import { plainLabel } from '../text';
import { entriesInSettings, type Saved, saveServers, targetOf } from './save-servers';
import type { SetupServices } from './services';

type Importable = Found & { definition: Definition };
type Item = vscode.QuickPickItem & { server?: Importable };

export async function importServers(services: SetupServices): Promise<void> {
  const surroundings = readSurroundings();
  const { found, problems } = readHostFiles(findHostFiles(surroundings), surroundings);
  const importable = found.filter((server): server is Importable => server.definition !== undefined);
  const remarks = [
    ...problems,
    ...found
      .filter(({ definition }) => !definition)
      .map(({ name, file, notes }) => t('"{0}" in {1} cannot be imported. {2}', name, file.path, notes.join(' '))),
  ];
  if (importable.length === 0) return tellNothingFound(remarks, services);

  const picked = await vscode.window.showQuickPick(itemsFor(importable, surroundings), {
    title: t('Import Servers'),
    placeHolder: t('Untick any that you do not want. No file of another host is changed.'),
    canPickMany: true,
    matchOnDetail: true,
    ignoreFocusOut: true,
  });
  const chosen = importable.filter((server) => picked?.some((item) => item.server === server));
  if (chosen.length === 0) return;

  for (const folder of new Set(chosen.map(({ file }) => file.folder))) {
    const group = chosen.filter(({ file }) => file.folder === folder);
    const wanted = group.map((server) => ({ ...server, origin: server.file.path }));
    const saved = await saveServers(wanted, { target: targetOf(folder), agreed: false }, services);
    remarks.push(...group.flatMap((server, index) => remarksOn(server, saved[index]!)));
  }
  const done = t('Servers imported: {0}.', chosen.length);
  if (remarks.length > 0) await showRemarks(done, remarks, services);
  void vscode.window.showInformationMessage(done);
}

/** A server that is there already, or higher in the list, starts unticked. */
function itemsFor(servers: readonly Importable[], surroundings: Surroundings): Item[] {
  const inSettings = new Map(entriesInSettings().map(({ name, value }) => [likeness(value), name]));
  const listed = new Set<string>();
  return servers.flatMap((server, index): Item[] => {
    const { name, file, definition } = server;
    const alike = likeness(definition);
    const existing = inSettings.get(alike);
    const key = JSON.stringify([alike, name, file.folder?.path]);
    const repeat = existing ? t('already in your settings as "{0}"', existing) : listed.has(key) && t('listed above');
    listed.add(key);
    const destination = file.folder ? t('to workspace settings') : t('to user settings');
    const item = {
      server,
      label: plainLabel(name),
      description: plainLabel(repeat || destination),
      detail: plainLabel(summaryOf(definition)),
      picked: !repeat,
    };
    const heading = { label: plainLabel(fileLabel(file, surroundings)), kind: vscode.QuickPickItemKind.Separator };
    return servers[index - 1]?.file === file ? [item] : [heading, item];
  });
}

function fileLabel(file: HostFile, { folders }: Surroundings): string {
  if (!file.folder) return file.host.name;
  return `${file.host.name} · ${path.posix.join(folders.length > 1 ? file.folder.name : '', file.host.projectFile ?? '')}`;
}

function remarksOn({ name, file, notes }: Found, saved: Saved): string[] {
  const all = [
    ...(saved.name === name ? [] : [t('The name "{0}" was taken, so it is named "{1}".', name, saved.name)]),
    ...[...saved.secrets.keys()].map((secret) => t('A token moved to secret storage, as "{0}".', secret)),
    ...notes,
  ];
  return all.length > 0 ? [[`${saved.name} (${file.path})`, ...all].join('\n  - ')] : [];
}

function showRemarks(heading: string, remarks: readonly string[], { reports }: SetupServices): Promise<void> {
  return reports.show(`${t('Import')}.txt`, `${[heading, ...remarks].join('\n\n')}\n`);
}

async function tellNothingFound(remarks: readonly string[], services: SetupServices): Promise<void> {
  if (remarks.length > 0) return showRemarks(t('No server could be imported.'), remarks, services);
  const message = t("No other host's servers were found in this workspace or your home folder.");
  if (await vscode.window.showInformationMessage(message, t('Add a Server'))) {
    await vscode.commands.executeCommand('mcpHost.addServer');
  }
}
