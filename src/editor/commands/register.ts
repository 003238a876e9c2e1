import * as vscode from 'vscode';
import { explanationOf, isCancellation } from '../../core/base/errors';
import { plainLabel } from '../text';

export function showError(error: unknown): void {
  if (!isCancellation(error)) void vscode.window.showErrorMessage(plainLabel(explanationOf(error), 1000));
}

/** Registers `mcpHost.<name>` for each handler. A failure is shown with its cause and its next step. */
export function registerCommands(handlers: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  const commands = Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(`mcpHost.${name}`, async (...args: never[]) => {
      try {
        await handler(...args);
      } catch (error) {
        showError(error);
      }
    }),
  );
  return vscode.Disposable.from(...commands);
}
