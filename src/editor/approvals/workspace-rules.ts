import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { RuleBook } from '../../core/gate/rules/rule-book';
import { showError } from '../commands/register';
import { plainLabel } from '../text';

const LONGEST_LIST = 400;

/** Offers each `allow` rule of the workspace once in this window. */
export function offerWorkspaceRules(rules: RuleBook): vscode.Disposable {
  const offered = new Set<string>();
  const offer = async (): Promise<void> => {
    const waiting = rules.proposed().filter(({ accepted }) => !accepted);
    const allOffered = waiting.every(({ id }) => offered.has(id));
    for (const { id } of rules.proposed()) offered.add(id);
    if (allOffered) return;
    const list = waiting.map(({ label }) => label).join('; ');
    const [accept, review] = [t('Accept Rules'), t('Review Rules…')];
    const choice = await vscode.window.showWarningMessage(
      t('This workspace asks to run tools without asking you: {0}', plainLabel(list, LONGEST_LIST)),
      // Only what can be read here can be accepted here.
      ...(list.length <= LONGEST_LIST ? [accept, review] : [review]),
    );
    if (choice === review) await reviewRules(rules);
    if (choice !== accept) return;
    await rules.accept([...rules.proposed().filter(({ accepted }) => accepted), ...waiting].map(({ id }) => id));
  };
  const check = (): void => void offer().catch(showError);
  check();
  return rules.onDidChange(check);
}

export async function reviewRules(rules: RuleBook): Promise<void> {
  const items = rules.proposed().map(({ id, label, accepted }) => {
    const [head = '', ...conditions] = label.split(/ (?=when \{)/);
    return { id, label: plainLabel(head), detail: plainLabel(conditions.join(' '), 1000), picked: accepted };
  });
  if (items.length === 0) {
    void vscode.window.showInformationMessage(t('This workspace has no "allow" rules to accept.'));
    return;
  }
  const picked = await vscode.window.showQuickPick(items, {
    title: t("This Workspace's Allow Rules"),
    placeHolder: t('A ticked rule runs the calls that it matches without asking.'),
    canPickMany: true,
    ignoreFocusOut: true,
  });
  if (picked) await rules.accept(picked.map(({ id }) => id));
}
