import type * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { FormAnswer } from '../../core/requests/types';
import { plainLabel } from '../text';
import { deliberatePick, type ActionRow } from './deliberate-pick';

interface RequestPage {
  title: string;
  /** Shown in full above the choices, up to `TEXT_LIMIT`. */
  text: string;
  summary?: string;
  proceed: vscode.QuickPickItem;
  read(): Promise<void>;
  signal: AbortSignal;
}

const TEXT_LIMIT = 1200;

/** The first page of a server's request: who asks for what, and whether to go on. */
export async function askUnbidden(page: RequestPage): Promise<FormAnswer['action']> {
  const { title, text, signal } = page;
  const rows: ActionRow<'accept' | 'decline' | 'read'>[] = [
    { label: `$(info) ${plainLabel(page.summary ?? t('Nothing is sent until you answer.'))}` },
    { ...page.proceed, action: 'accept' },
    { label: `$(close) ${t('Decline')}`, action: 'decline' },
    {
      label: `$(book) ${t('Read the Whole Request')}`,
      description: text.length > TEXT_LIMIT ? t('The text above is shortened') : undefined,
      action: 'read',
    },
  ];
  const placeholder = t('Choose with the arrow keys. Escape cancels.');
  for (;;) {
    const action = await deliberatePick({ title, prompt: plainLabel(text, TEXT_LIMIT), placeholder, rows, signal });
    if (action !== 'read') return action ?? 'cancel';
    await page.read();
  }
}
