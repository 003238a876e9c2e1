import * as vscode from 'vscode';
import { chooseSoleModel } from '../models/chat-choice';

/** Undocumented, and absent from the oldest editors that we support. */
export const CHAT_INPUT_SCHEME = 'chatSessionInput';
export const MENTION = '@mcp';

// Newer editors open chats in a harness where a participant is plain text, and keep participants for Local chats.
const NEW_LOCAL_CHAT = 'workbench.action.chat.newLocalChat';

export async function openChat(text = ''): Promise<void> {
  const { executeCommand, getCommands } = vscode.commands;
  const hasLocalChats = (await getCommands(true)).includes(NEW_LOCAL_CHAT);
  await executeCommand('workbench.action.chat.open');
  await executeCommand(hasLocalChats ? NEW_LOCAL_CHAT : 'workbench.action.chat.newChat');
  await executeCommand('workbench.action.chat.open', { query: `${MENTION} ${text}`, isPartialQuery: true });
  await chooseSoleModel();
}

export async function attachToChat(files: vscode.Uri[]): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.chat.open', { attachFiles: files });
  const inputs = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === CHAT_INPUT_SCHEME);
  // A query replaces what is in the box, so one is given only when the box is known to be empty.
  if (inputs.length > 0 && inputs.every((input) => input.getText() === '')) {
    await vscode.commands.executeCommand('workbench.action.chat.open', { query: `${MENTION} `, isPartialQuery: true });
  }
}
