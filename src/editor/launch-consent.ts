import * as vscode from 'vscode';
import { t } from '../core/base/l10n';
import type { LaunchPlan } from '../core/config/types';
import type { Server, Servers } from '../core/servers/types';
import { coalesce } from './coalesce';
import { registerCommands, showError } from './commands/register';
import type { Reports } from './files/reports';
import { launchText } from './server-state';
import { plainLabel } from './text';

export interface ShownLaunch {
  server: Server;
  plan: LaunchPlan;
}

export function awaitingConsent(servers: readonly Server[]): ShownLaunch[] {
  return servers.flatMap((server) =>
    server.state.kind === 'needsConsent' && server.plan ? [{ server, plan: server.plan }] : [],
  );
}

/** Asks once about all the launches that a workspace has newly defined. */
export function registerLaunchConsent(servers: Servers, reports: Reports): vscode.Disposable {
  const asked = new WeakMap<Server, string>();

  async function ask(shown: ShownLaunch[]): Promise<void> {
    const share = Math.max(40, Math.floor(700 / shown.length));
    const list = shown.map(
      ({ server, plan }) => `${plainLabel(server.name, 40)} (${plainLabel(launchText(plan), share)})`,
    );
    // A notification is cut at 1,000 characters, so the count comes before the list.
    const message = t(
      'This workspace wants to start MCP servers ({0}). They will run with your rights: {1}',
      shown.length,
      list.join(', '),
    );
    const [start, review] = [t('Start Servers'), t('Review…')];
    const choice = await vscode.window.showWarningMessage(message, start, review);
    if (choice === start) await servers.approve(shown);
    if (choice === review) await showAndAsk(shown);
  }

  async function showAndAsk(shown: ShownLaunch[]): Promise<void> {
    const launches = Object.fromEntries(shown.map(({ server, plan }) => [server.name, plan.review]));
    await reports.show(`${t('Servers to start')}.json`, JSON.stringify(launches, null, 2));
    await ask(shown);
  }

  const askAboutNew = coalesce(() => {
    const waiting = awaitingConsent(servers.all());
    if (waiting.every(({ server, plan }) => asked.get(server) === plan.id)) return;
    for (const { server, plan } of waiting) asked.set(server, plan.id);
    ask(waiting).catch(showError);
  }, 50);

  // A button in chat carries the launches that its answer showed; a row carries its server.
  const launchesOf = (from: ShownLaunch[] | { server: Server }): ShownLaunch[] =>
    Array.isArray(from) ? from : awaitingConsent([from.server]);
  askAboutNew();
  return vscode.Disposable.from(
    servers.onDidChange(askAboutNew),
    registerCommands({
      approveServers: (from: ShownLaunch[] | { server: Server }) => servers.approve(launchesOf(from)),
      reviewServers: (from: ShownLaunch[] | { server: Server }) => showAndAsk(launchesOf(from)),
    }),
  );
}
