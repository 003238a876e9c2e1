import * as vscode from 'vscode';
import { explanationOf, HostError, isCancellation } from '../../core/base/errors';
import { t } from '../../core/base/l10n';
import { plainLabel } from '../text';

export function showError(error: unknown): void {
  if (isCancellation(error)) return;
  const needsTrust = !vscode.workspace.isTrusted && error instanceof HostError && error.code === 'unavailable';
  void vscode.window
    .showErrorMessage(plainLabel(explanationOf(error), 1000), ...(needsTrust ? [t('Manage Workspace Trust')] : []))
    .then((chosen) => chosen && vscode.commands.executeCommand('mcpHost.manageTrust'));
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
