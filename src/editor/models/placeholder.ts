import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import { chooseInChat } from './chat-choice';
import { isPlaceholder } from './editor-model';
import { ModelList } from './model-list';
import { PLACEHOLDER_VENDOR } from './vendors';

const ID = 'none';
const RECHECK_MS = 3000;

/** Chat calls no participant without a model, so this entry stands in the picker for as long as there is none. */
export function registerPlaceholder(onDidChangeOwnModels: vscode.Event<void>): vscode.Disposable {
  const list = new ModelList(PLACEHOLDER_VENDOR, {
    provideLanguageModelChatResponse: () =>
      Promise.reject(new Error(t('There is no language model yet. Run "MCP Host: Add a Model" to add one.'))),
  });
  let latestCheck = 0;
  let wasNeeded: boolean | undefined;
  let timer: NodeJS.Timeout | undefined;

  // Listing the models asks every provider, this one included, so the provider itself must never wait for this.
  async function check(): Promise<void> {
    const thisCheck = ++latestCheck;
    clearTimeout(timer);
    const real = (await vscode.lm.selectChatModels()).filter((model) => !isPlaceholder(model));
    if (thisCheck !== latestCheck) return;
    const isNeeded = real.length === 0;
    const hasFlipped = wasNeeded === !isNeeded;
    wasNeeded = isNeeded;
    // VS Code 1.114 never announces a new model.
    if (isNeeded && vscode.window.state.active) timer = setTimeout(() => void check(), RECHECK_MS);
    await list.set(isNeeded ? [describePlaceholder()] : []);
    // Among several models the choice is the user's.
    if (hasFlipped && real.length <= 1) await chooseInChat(real[0]?.vendor ?? PLACEHOLDER_VENDOR, real[0]?.id ?? ID);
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

function describePlaceholder(): vscode.LanguageModelChatInformation {
  return {
    id: ID,
    name: t('No model (commands and prompts only)'),
    tooltip: t('Lets @mcp run its commands and prompts. To chat, run "MCP Host: Add a Model".'),
    family: 'none',
    version: '1',
    maxInputTokens: 128_000,
    maxOutputTokens: 1,
    // In agent mode the picker lists only what can call tools.
    capabilities: { toolCalling: true },
  };
}
