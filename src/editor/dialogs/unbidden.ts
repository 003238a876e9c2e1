import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { FormAnswer } from '../../core/requests/types';
import { showError } from '../commands/register';
import { plainLabel } from '../text';
import { runStep } from './step';

interface Page {
  title: string;
  /** Shown in full above the choices, up to `TEXT_LIMIT`. */
  text: string;
  summary?: string;
  proceed: vscode.QuickPickItem;
  read(): Promise<void>;
  signal: AbortSignal;
}

const TEXT_LIMIT = 1200;

/** The first page of a server's request. It may catch keys meant for the editor, so no typing and no Enter answers it. */
export async function askUnbidden(page: Page): Promise<FormAnswer['action']> {
  const pick = vscode.window.createQuickPick<vscode.QuickPickItem & { action?: 'accept' | 'decline' | 'read' }>();
  const shortened = page.text.length > TEXT_LIMIT;
  pick.prompt = plainLabel(page.text, TEXT_LIMIT);
  pick.placeholder = t('Choose with the arrow keys. Escape cancels.');
  const items: typeof pick.items = [
    { label: `$(info) ${plainLabel(page.summary ?? t('Nothing is sent until you answer.'))}` },
    { ...page.proceed, action: 'accept' },
    { label: `$(close) ${t('Decline')}`, action: 'decline' },
    {
      label: `$(book) ${t('Read the Whole Request')}`,
      description: shortened ? t('The text above is shortened') : undefined,
      action: 'read',
    },
  ];
  pick.items = items.map((item) => ({ ...item, alwaysShow: true }));

  const result = await runStep<'accept' | 'decline'>(pick, page, (finish) => {
    pick.onDidAccept(() => {
      // Typed letters move the focus to a row that has them, which the user never chose.
      const action = pick.value ? undefined : pick.selectedItems[0]?.action;
      pick.value = '';
      if (action === 'read') page.read().catch(showError);
      else if (action) finish(action);
    });
  });
  return typeof result === 'object' ? result.value : 'cancel';
}
