import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import { tokenOf } from '../cancellation';
import { chooseSoleModel } from './chat-choice';
import { isPlaceholder } from './editor-model';
import { ModelList } from './model-list';
import { PLACEHOLDER_VENDOR } from './vendors';

const RECHECK_MS = 2000;

/** Chat calls no participant without a model, so this entry stands in the picker for as long as there is none. */
export function registerPlaceholder(onDidChangeOwnModels: vscode.Event<void>): vscode.Disposable {
  const list = new ModelList(PLACEHOLDER_VENDOR, {
    provideLanguageModelChatResponse: () =>
      Promise.reject(new Error(t('There is no language model yet. Run "MCP Host: Add a Model" to add one.'))),
  });
  // VS Code 1.114 never announces a change of models, and its first chat chooses one only when an entry next changes. So
  // before 1.139, where both are known to work, the check repeats and gives the entry a new version each time.
  const mustPoll = vscode.version.localeCompare('1.139', 'en', { numeric: true }) < 0;
  let latestCheck = 0;
  let wasNeeded: boolean | undefined;
  let timer: NodeJS.Timeout | undefined;

  // Listing the models asks every provider, this one included, so the provider itself must never wait for this.
  async function check(lastSeen?: vscode.LanguageModelChat): Promise<void> {
    const thisCheck = ++latestCheck;
    clearTimeout(timer);
    const real = await findRealModel(lastSeen);
    if (thisCheck !== latestCheck) return;
    const isNeeded = !real;
    const hasFlipped = wasNeeded === !isNeeded;
    wasNeeded = isNeeded;
    if (mustPoll && vscode.window.state.active) timer = setTimeout(() => void check(real), RECHECK_MS);
    await list.set(isNeeded ? [describePlaceholder(mustPoll ? thisCheck : 1)] : []);
    if (hasFlipped) await chooseSoleModel();
  }

  void check();
  // No version announces the models that go with their provider, so coming back to the window checks too.
  const events: vscode.Event<unknown>[] = [
    onDidChangeOwnModels,
    vscode.lm.onDidChangeChatModels,
    vscode.extensions.onDidChange,
    vscode.window.onDidChangeWindowState,
  ];
  return vscode.Disposable.from(...events.map((event) => event(() => void check())), list, {
    dispose: () => {
      latestCheck++;
      clearTimeout(timer);
    },
  });
}

/** A listing may send every provider to the network, so a model that is known is asked first. */
async function findRealModel(lastSeen?: vscode.LanguageModelChat): Promise<vscode.LanguageModelChat | undefined> {
  if (lastSeen && !(await hasGone(lastSeen))) return lastSeen;
  return (await vscode.lm.selectChatModels()).find((model) => !isPlaceholder(model));
}

async function hasGone(model: vscode.LanguageModelChat): Promise<boolean> {
  try {
    await model.countTokens('', tokenOf(AbortSignal.abort()));
    return false;
  } catch (error) {
    return error instanceof vscode.LanguageModelError && error.code === 'NotFound';
  }
}

function describePlaceholder(version: number): vscode.LanguageModelChatInformation {
  return {
    id: 'none',
    name: t('No model (commands and prompts only)'),
    tooltip: t('Lets @mcp run its commands and prompts. To chat, run "MCP Host: Add a Model".'),
    family: 'none',
    version: String(version),
    maxInputTokens: 128_000,
    maxOutputTokens: 1,
    // In agent mode the picker lists only what can call tools.
    capabilities: { toolCalling: true },
  };
}
