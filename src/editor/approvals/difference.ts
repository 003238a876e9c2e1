import * as vscode from 'vscode';
import { untilAborted } from '../../core/base/abort';
import { t } from '../../core/base/l10n';
import type { DefinitionChanges } from '../../core/gate/types';
import type { Reports } from '../files/reports';
import { plainLabel } from '../text';

export function showDifference(
  reports: Reports,
  name: string,
  texts: { before: string; after: string },
): Promise<void> {
  // Markdown wraps its lines, so a sentence added to the end of a long description is in sight.
  return reports.showDiff(t('{0}: before ↔ now', plainLabel(name, 80)), 'definition.md', texts.before, texts.after);
}

export async function untilDifferenceIsLeft(signal: AbortSignal): Promise<void> {
  const { tabGroups } = vscode.window;
  let listeners: vscode.Disposable[] = [];
  const left = new Promise<void>((resolve) => {
    const check = (): void => {
      if (!(tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputTextDiff)) resolve();
    };
    listeners = [tabGroups.onDidChangeTabs(check), tabGroups.onDidChangeTabGroups(check)];
    check();
  });
  const title = t('Close the difference to return to the question.');
  try {
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, () =>
      untilAborted(left, signal),
    );
  } finally {
    for (const listener of listeners) listener.dispose();
  }
}

/** One tool's change, or all of a server's in one diff. */
export async function showDefinitionChange(
  { changes, reports }: { changes: DefinitionChanges; reports: Reports },
  server: string,
  tool: string | undefined,
): Promise<void> {
  const shown = changes.unreviewed(server).filter((change) => tool === undefined || change.tool === tool);
  const name = tool === undefined ? server : `${server} / ${tool}`;
  if (shown.length === 0) {
    void vscode.window.showInformationMessage(t('{0} has no changes that you have not seen.', plainLabel(name)));
    return;
  }
  const side = (which: 'before' | 'after'): string =>
    shown.map((change) => `=== ${change.tool ?? t('Server instructions')} ===\n${change[which]}`).join('\n\n');
  await showDifference(reports, name, { before: side('before'), after: side('after') });
  changes.markReviewed(shown);
}
