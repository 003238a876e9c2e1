import * as vscode from 'vscode';
import { messageTokens } from '../../core/agent/messages';
import { canonicalJson } from '../../core/base/json';
import { estimateTokens } from '../../core/base/tokens';
import { fromEditorMessage } from './messages';

/** One vendor's entries in the model picker. */
export class ModelList implements vscode.Disposable {
  private models: vscode.LanguageModelChatInformation[] | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly registration: vscode.Disposable;

  constructor(
    private readonly vendor: string,
    responder: Pick<vscode.LanguageModelChatProvider, 'provideLanguageModelChatResponse'>,
  ) {
    this.registration = vscode.lm.registerLanguageModelChatProvider(vendor, {
      ...responder,
      onDidChangeLanguageModelChatInformation: this.changed.event,
      // VS Code 1.114 keeps a model out of the picker without this flag.
      provideLanguageModelChatInformation: () => this.models?.map((model) => ({ ...model, isUserSelectable: true })),
      provideTokenCount: (_model, text) =>
        Promise.resolve(typeof text === 'string' ? estimateTokens(text) : messageTokens([fromEditorMessage(text)])),
    });
  }

  async set(models: vscode.LanguageModelChatInformation[]): Promise<void> {
    if (this.models && canonicalJson(models) === canonicalJson(this.models)) return;
    this.models = models;
    // The picker fills an empty vendor from its cache, unless the vendor's `when` clause in the manifest is false.
    const hidden = vscode.commands.executeCommand('setContext', `mcpHost.empty.${this.vendor}`, models.length === 0);
    this.changed.fire();
    await hidden;
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}
