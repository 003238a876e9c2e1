import * as vscode from 'vscode';
import { cancelledError } from '../../core/base/abort';
import { t } from '../../core/base/l10n';
import type { Redactor } from '../../core/base/redactor';
import { resourceFinder, type FoundResource } from '../../core/resources/find';
import type { Servers } from '../../core/servers/types';
import { plainLabel } from '../text';

const SHOWN = 100;

/** Filters here rather than in the quick-pick, which would need every resource sent to the window. */
export function findResource(servers: Servers, redactor: Redactor): Promise<FoundResource> {
  const find = resourceFinder(servers.all());
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { found: FoundResource }>();
  const update = (query: string): void => {
    picker.items = find(query, SHOWN).map((found) => {
      const { name, serverName, uri, description } = redactor.json(found);
      return {
        label: plainLabel(name),
        description: plainLabel(`${serverName} · ${uri}`),
        detail: description && plainLabel(description),
        iconPath: new vscode.ThemeIcon(found.isTemplate ? 'symbol-variable' : 'file'),
        alwaysShow: true,
        found,
      };
    });
  };
  picker.placeholder = t('Search the resources of every server by name, URI or description');
  picker.onDidChangeValue(update);
  update('');
  picker.show();
  return new Promise<FoundResource>((resolve, reject) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0].found));
    picker.onDidHide(() => reject(cancelledError()));
  }).finally(() => picker.dispose());
}
