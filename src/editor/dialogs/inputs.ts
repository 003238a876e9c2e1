import * as vscode from 'vscode';
import { cancelledError } from '../../core/base/abort';
import { messageOf } from '../../core/base/errors';

/** Asks until `read` accepts the text. Escape ends the command. */
export async function ask<T>(options: vscode.InputBoxOptions, read: (text: string) => T): Promise<T> {
  const validateInput = (text: string): string | undefined => {
    try {
      read(text);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
  const text = await vscode.window.showInputBox({ ...options, ignoreFocusOut: true, validateInput });
  if (text === undefined) throw cancelledError();
  return read(text);
}

export async function pick<T extends vscode.QuickPickItem>(title: string, placeHolder: string, items: T[]): Promise<T> {
  const item = await vscode.window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true });
  if (!item) throw cancelledError();
  return item;
}
