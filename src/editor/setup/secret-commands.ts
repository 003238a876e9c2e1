import * as vscode from 'vscode';
import { cancelledError } from '../../core/base/abort';
import { t } from '../../core/base/l10n';
import { secretNameOf } from '../../core/secrets/vault';
import type { Server, Servers } from '../../core/servers/types';
import { showError } from '../commands/register';
import { pick } from '../dialogs/inputs';
import { askSecretValue } from '../settings/secret-prompts';
import { plainLabel } from '../text';
import type { SetupServices } from './services';

export async function changeSecret(services: SetupServices): Promise<void> {
  const { servers, vault } = services;
  const notYetEntered = servers.all().flatMap(({ plan }) => plan?.secretNames ?? []);
  const name = await pickSecret(t('Change a Secret'), services, notYetEntered);
  const value = await askSecretValue(t('New value of the secret "{0}"', name), t('Servers that use it will restart.'));
  if (value === undefined) return;
  // The old value is the likely reason. Running servers are left to `followSecrets`.
  const failed = usersOf(name, servers).filter(({ state }) => state.kind === 'failed' || state.kind === 'needsSignIn');
  await vault.set(name, value.trim());
  void vscode.window.showInformationMessage(plainLabel(t('The secret "{0}" is changed.', name)));
  await Promise.all(failed.map((server) => server.start()));
}

export async function forgetSecret(services: SetupServices): Promise<void> {
  const name = await pickSecret(t('Forget a Secret'), services);
  const detail = t('Servers that use it stop, and ask for it when they next start.');
  const question = plainLabel(t('Forget the secret "{0}"?', name));
  if (await vscode.window.showWarningMessage(question, { modal: true, detail }, t('Forget'))) {
    await services.vault.forget(name);
  }
}

/** No server keeps running on a value that was changed or forgotten, in this window or another. */
export function followSecrets({ context, servers, vault }: SetupServices): vscode.Disposable {
  const follow = async (name: string): Promise<void> => {
    const active = usersOf(name, servers).filter(({ state }) => state.kind === 'running' || state.kind === 'starting');
    const fate = await vault.fateOf(name);
    if (fate !== 'same')
      await Promise.all(active.map((server) => (fate === 'changed' ? server.restart() : server.stop())));
  };
  return context.secrets.onDidChange(({ key }) => {
    const name = secretNameOf(key);
    if (name !== undefined) follow(name).catch(showError);
  });
}

function usersOf(secret: string, servers: Servers): Server[] {
  return servers.all().filter(({ plan }) => plan?.secretNames.includes(secret));
}

async function pickSecret(title: string, { vault }: SetupServices, more: readonly string[] = []): Promise<string> {
  const givenTo = new Map([
    ...more.map((name): [string, string[]] => [name, []]),
    ...vault.list().map((secret): [string, string[]] => [secret.name, secret.givenTo]),
  ]);
  if (givenTo.size === 0) {
    void vscode.window.showInformationMessage(
      t('No secret is stored. A server asks for one with {0}.', '${secret:name}'),
    );
    throw cancelledError();
  }
  const items = [...givenTo.keys()].toSorted().map((name) => {
    const holders = givenTo.get(name)?.join(', ');
    return { name, label: plainLabel(name), description: holders && plainLabel(t('given to {0}', holders)) };
  });
  return (await pick(title, t('Pick a secret'), items)).name;
}
