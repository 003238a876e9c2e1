import * as vscode from 'vscode';
import { explanationOf, HostError } from '../../core/base/errors';
import { t } from '../../core/base/l10n';
import { freeName } from '../../core/config/entries';
import { checkServerName } from '../../core/config/entry';
import type { Folder } from '../../core/config/types';
import { summaryOf } from '../../core/import/additions';
import { anchored } from '../../core/import/convert';
import { type Pasted, readPasted } from '../../core/import/pasted';
import { ask, pick } from '../dialogs/inputs';
import { readSurroundings } from '../settings/sources';
import { plainLabel } from '../text';
import { type Saved, saveServers, takenNames, targetOf } from './save-servers';
import type { SetupServices } from './services';

export async function addServer(services: SetupServices): Promise<void> {
  const { folders } = readSurroundings();
  const { servers, guessedName } = await askForServers();
  const [first] = servers;
  if (first && guessedName) first.name = await askForName(first.name, takenNames(services));
  const folder = await askForFolder(folders, servers.map(({ definition }) => summaryOf(definition)).join('; '));

  const placed = servers.map((server) => (folder || !folders[0] ? server : anchored(server, folders[0].path)));
  const wanted = placed.map((server) => ({ ...server, origin: 'pasted' }));
  // Typing the launch is agreeing to it.
  const saved = await saveServers(wanted, { target: targetOf(folder), agreed: true }, services);
  await Promise.all(saved.map((one, index) => startAndTell(one, placed[index]?.notes ?? [])));
}

async function askForServers(): Promise<Pasted> {
  const options = {
    title: t('Add a Server'),
    prompt: t("Paste a command line, a URL or a JSON snippet from the server's README."),
    placeHolder: 'npx -y @modelcontextprotocol/server-memory',
  };
  const text = await ask(options, (typed) => (needsLineBreaks(typed) || readPasted(typed, process.env)) && typed);
  // The box drops line breaks, which end comments and TOML's values. What was pasted still has them.
  const copied = needsLineBreaks(text) ? await vscode.env.clipboard.readText() : '';
  return readPasted(copied.replace(/\s/g, '') === text.replace(/\s/g, '') ? copied : text, process.env);
}

function needsLineBreaks(text: string): boolean {
  return /\[mcp_servers\b|(?:^|[\s,{[])\/\/ /.test(text);
}

function askForName(guess: string, taken: readonly string[]): Promise<string> {
  const value = freeName(guess, (name) => taken.includes(name));
  return ask({ title: t('Add a Server'), prompt: t('Name the server.'), value }, (typed) => {
    const name = typed.trim();
    checkServerName(name);
    if (taken.includes(name))
      throw new HostError('invalid', t('There is already a server named "{0}".', plainLabel(name)));
    return name;
  });
}

async function askForFolder(folders: readonly Folder[], summary: string): Promise<Folder | undefined> {
  const detail = plainLabel(summary, 1000);
  const items = [
    { label: t('User Settings'), description: t('in every window'), detail, folder: undefined },
    ...folders.map((folder) => ({
      label: folders.length > 1 ? plainLabel(t('Settings of {0}', folder.name)) : t('Workspace Settings'),
      description: '.vscode/settings.json',
      detail,
      folder,
    })),
  ];
  return (await pick(t('Add a Server'), t('Pick where to save it. It then starts.'), items)).folder;
}

async function startAndTell({ name, server }: Saved, notes: readonly string[]): Promise<void> {
  try {
    if (!server) throw new HostError('unavailable', t('The editor has not applied the settings file.'));
    const progress = { location: vscode.ProgressLocation.Notification, title: plainLabel(t('Starting "{0}"…', name)) };
    if (server.state.kind === 'failed') throw server.state.error;
    await vscode.window.withProgress(progress, () => server.live());
    const running = t('"{0}" is running. Tools: {1}.', name, server.enabledTools.size);
    void vscode.window.showInformationMessage(plainLabel([running, ...notes].join(' '), 1000));
  } catch (error) {
    if (server?.state.kind === 'needsSignIn') {
      const message = plainLabel(t('"{0}" is saved, and needs you to sign in.', name));
      if (await vscode.window.showInformationMessage(message, t('Sign In'))) await server.signIn();
      return;
    }
    const reason = t('"{0}" is saved, but did not start. {1}', name, explanationOf(error));
    if (server?.state.kind === 'untrusted') throw new HostError('unavailable', reason);
    if (await vscode.window.showErrorMessage(plainLabel(reason, 1000), t('Open Settings'))) {
      await vscode.commands.executeCommand('mcpHost.editServer', { server });
    }
  }
}
