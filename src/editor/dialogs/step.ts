import * as vscode from 'vscode';

export interface Frame {
  title: string;
  /** Counts from 1. */
  position?: { step: number; total: number };
  canGoBack?: boolean;
  signal?: AbortSignal;
}

export type StepResult<T> = { value: T } | 'back' | 'dismissed';

/** Shows one page of a form until `listen` gives it a value, the user leaves it, or the frame's signal aborts. */
export function runStep<T>(
  input: vscode.InputBox | vscode.QuickPick<vscode.QuickPickItem>,
  { title, position, canGoBack, signal }: Frame,
  listen: (finish: (value: T) => void) => void,
): Promise<StepResult<T>> {
  input.title = title;
  input.ignoreFocusOut = true;
  if (position && position.total > 1) {
    input.step = position.step;
    input.totalSteps = position.total;
  }
  if (canGoBack) input.buttons = [vscode.QuickInputButtons.Back];

  return new Promise((resolve) => {
    const end = (result: StepResult<T>): void => {
      signal?.removeEventListener('abort', dismiss);
      resolve(result);
      // The next page is shown first, so that the keyboard never returns to the editor in between.
      setImmediate(() => input.dispose());
    };
    const dismiss = (): void => end('dismissed');
    if (signal?.aborted) return dismiss();
    signal?.addEventListener('abort', dismiss);
    input.onDidHide(dismiss);
    input.onDidTriggerButton(() => end('back'));
    listen((value) => end({ value }));
    input.show();
  });
}
