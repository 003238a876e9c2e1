import * as vscode from 'vscode';
import { runStep, type Frame } from './step';

export interface ActionRow<Action> extends vscode.QuickPickItem {
  action?: Action;
}

/**
 * A quick-pick that may catch keys meant for the editor, so neither text nor Enter alone can answer it.
 * The first row must have no action. Resolves with `undefined` when it is dismissed.
 */
export async function deliberatePick<Action>(
  page: Frame & { prompt: string; placeholder: string; rows: readonly ActionRow<Action>[] },
): Promise<Action | undefined> {
  for (;;) {
    const pick = vscode.window.createQuickPick<ActionRow<Action>>();
    pick.prompt = page.prompt;
    pick.placeholder = page.placeholder;
    pick.items = page.rows.map((row) => ({ ...row, alwaysShow: true }));
    const result = await runStep<Action | undefined>(pick, page, (finish) => {
      pick.onDidAccept(() => {
        const action = pick.selectedItems[0]?.action;
        // Typed letters move the focus to a row that has them. A new quick-pick is safe from keys still on their way.
        if (pick.value) finish(undefined);
        else if (action) finish(action);
      });
    });
    if (typeof result !== 'object') return undefined;
    if (result.value) return result.value;
  }
}
