import * as vscode from 'vscode';

// VS Code 1.139 keeps a choice that has gone, and 1.114 opens its first chat with none. Either fails the next message.

/** Makes a model the choice of every open chat, if `selector` matches just one. Among several, the user chooses. */
export async function chooseSoleModel(selector?: vscode.LanguageModelChatSelector): Promise<void> {
  const [model, another] = await vscode.lm.selectChatModels(selector);
  if (!model || another) return;
  const { vendor, id, family } = model;
  await vscode.commands.executeCommand('workbench.action.chat.changeModel', { vendor, id, family });
}
