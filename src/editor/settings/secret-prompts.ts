import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { Queue } from '../../core/base/queue';
import type { SecretPrompts, SecretQuestion } from '../../core/secrets/vault';
import { askUnbidden } from '../dialogs/unbidden';
import type { Reports } from '../files/reports';
import { plainLabel } from '../text';

export function askSecretValue(title: string, prompt: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: plainLabel(title),
    prompt: plainLabel(prompt, 600),
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : t('Enter a value, or press Escape.')),
  });
}

export class EditorSecretPrompts implements SecretPrompts {
  constructor(
    private readonly dialogs: Queue,
    private readonly reports: Reports,
  ) {}

  askValue({ secret, entry, plan }: SecretQuestion): Promise<string | undefined> {
    const title =
      entry.scope === 'user'
        ? t('Secret "{0}" for the server "{1}"', secret, entry.name)
        : t('Secret "{0}" for this workspace\'s server "{1}"', secret, entry.name);
    const prompt = t("It is kept in the editor's secret storage, and given to: {0}", plan.summary);
    return this.dialogs.run(() => askSecretValue(title, prompt));
  }

  async confirmUse({ secret, entry, plan, givenTo }: Parameters<SecretPrompts['confirmUse']>[0]): Promise<boolean> {
    const history =
      givenTo.length > 0
        ? t('You have given it to: {0}.', givenTo.join(', '))
        : t('You have not given it to this launch of the server.');
    const answer = await this.dialogs.run(() =>
      askUnbidden({
        title: plainLabel(t('This workspace\'s server "{0}" asks for your secret "{1}"', entry.name, secret)),
        text: `${history} ${t('It would go to: {0}', plan.summary)}`,
        proceed: { label: `$(key) ${t('Give It the Secret')}` },
        read: () => this.reports.show(`${entry.name}.json`, JSON.stringify(plan.review, null, 2)),
        signal: new AbortController().signal,
      }),
    );
    return answer === 'accept';
  }
}
