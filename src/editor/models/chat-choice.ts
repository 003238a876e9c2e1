import * as vscode from 'vscode';

/** Makes a model the choice of every open chat. VS Code 1.139 keeps showing a choice that has gone, and then fails. */
export async function chooseInChat(vendor: string, id: string): Promise<void> {
  const [model] = await vscode.lm.selectChatModels({ vendor, id });
  if (!model) return;
  await vscode.commands.executeCommand('workbench.action.chat.changeModel', { vendor, id, family: model.family });
}
