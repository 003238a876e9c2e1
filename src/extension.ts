import * as vscode from 'vscode';
import { createApi, type McpHostApi } from './core/api';
import { configureTranslations } from './core/base/l10n';
import { Queue } from './core/base/queue';
import { createHost, type HostSettings } from './core/host';
import { Ticks } from './core/resources/ticks';
import { registerAgentTools } from './editor/agent-tools/register';
import { QuickPickApprover } from './editor/approvals/approver';
import { registerApprovals } from './editor/approvals/register';
import { EditorBrowser } from './editor/auth/browser';
import { registerChat } from './editor/chat/register';
import { registerResourceCommands } from './editor/commands/resources';
import { registerServerCommands } from './editor/commands/servers';
import { EditorForms } from './editor/dialogs/forms';
import { Reports } from './editor/files/reports';
import { ResourceFiles } from './editor/files/resource-files';
import { registerLaunchConsent } from './editor/launch-consent';
import { listModels } from './editor/models/editor-model';
import { registerModels } from './editor/models/register';
import { EditorSecretPrompts } from './editor/settings/secret-prompts';
import { watchSettings } from './editor/settings/watch';
import { registerSetup } from './editor/setup/register';
import { Tour } from './editor/tour';
import { ResourcesView } from './editor/views/resources-view';
import { ServersView } from './editor/views/servers-view';
import { registerStatusBar } from './editor/views/status-bar';

// The editor waits for `deactivate`, and for nothing in `subscriptions`.
let shutDown: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): McpHostApi {
  if (vscode.l10n.bundle) configureTranslations({ contents: vscode.l10n.bundle });
  const dialogs = new Queue();
  const reports = new Reports();
  const approver = new QuickPickApprover({ dialogs, reports });
  const browser = new EditorBrowser(context.extension.id);
  const forms = new EditorForms({ dialogs, reports, browser });
  const host = createHost({
    version: (context.extension.packageJSON as { version: string }).version,
    storageDirectory: (context.storageUri ?? context.globalStorageUri).fsPath,
    workspaceState: context.workspaceState,
    globalState: context.globalState,
    secretStore: context.secrets,
    secretPrompts: new EditorSecretPrompts(dialogs, reports),
    models: { list: listModels },
    approver,
    browser,
    forms,
  });
  shutDown = () => host.dispose();

  const { servers, gate, grants, changes, rules, record, agent, vault, redactor } = host;
  const ticks = new Ticks(context.workspaceState);
  const files = new ResourceFiles(servers, redactor);
  const tour = new Tour(context);
  let settings: HostSettings;
  const configure = (): ReturnType<typeof host.configure> =>
    host.configure({ ...settings, servers: [...tour.sources(), ...settings.servers] });

  context.subscriptions.push(
    reports,
    approver,
    browser,
    watchSettings(context, (current) => {
      settings = current;
      return configure();
    }),
    tour.register(servers, configure),
    files.register(),
    new ResourcesView(servers, ticks, redactor).register(),
    new ServersView({ servers, gate, grants, changes, redactor }).register(),
    registerStatusBar(servers),
    registerLaunchConsent(servers, reports),
    registerServerCommands({ servers, grants, reports, redactor }),
    registerResourceCommands({ servers, files, ticks, forms, redactor }),
    registerApprovals({ servers, gate, changes, rules, record, approver, reports, redactor }),
    registerChat({ servers, agent, changes, ticks, forms, redactor }),
    registerAgentTools(agent),
    registerModels({ context, redactor }),
    registerSetup({ context, servers, vault, reports }),
  );
  return createApi(host);
}

export function deactivate(): Promise<void> | undefined {
  return shutDown?.();
}
