import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import { revealInvisible } from '../../core/base/text';
import type { SettingsDiagnostic } from '../../core/config/types';
import { showError } from '../commands/register';
import { plainLabel } from '../text';
import { locateSettings, revealSetting } from './locate';
import { isUserSettings, type SettingsPlace } from './settings-files';

export type Problem = SettingsDiagnostic & SettingsPlace;

/** Shows each problem where it was typed. One whose file cannot be found gets a notification, once. */
export class SettingsProblems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('mcpHost');
  private readonly announced = new Set<string>();
  private problems: readonly Problem[] = [];
  private latest: Promise<unknown> | undefined;
  private readonly subscriptions = vscode.Disposable.from(
    this.collection,
    // Any edit to a settings file can move the lines.
    vscode.workspace.onDidChangeConfiguration(() => this.problems.length > 0 && this.show(this.problems)),
    vscode.workspace.onDidOpenTextDocument(({ uri }) => isUserSettings(uri) && this.show(this.problems)),
  );

  constructor(private readonly globalStorage: vscode.Uri) {}

  show(problems: readonly Problem[]): void {
    this.problems = problems;
    this.place(problems).catch(showError);
  }

  dispose(): void {
    this.latest = undefined;
    this.subscriptions.dispose();
  }

  private async place(problems: readonly Problem[]): Promise<void> {
    const search = (this.latest = locateSettings(problems, this.globalStorage));
    const locations = await search;
    if (search !== this.latest) return;
    this.collection.clear();
    this.collection.set(
      problems.flatMap((problem, index): [vscode.Uri, vscode.Diagnostic[]][] => {
        const location = locations[index];
        return location ? [[location.uri, [toDiagnostic(problem, location.range)]]] : [];
      }),
    );
    await this.announce(problems.filter(({ message }, index) => !locations[index] && !this.announced.has(message)));
  }

  private async announce(problems: readonly Problem[]): Promise<void> {
    const [first] = problems;
    if (!first) return;
    for (const { message } of problems) this.announced.add(message);
    const message =
      problems.length === 1 ? first.message : t('{0} There are {1} more problems.', first.message, problems.length - 1);
    if (await vscode.window.showWarningMessage(plainLabel(message, 1000), t('Open Settings'))) {
      await revealSetting(first);
    }
  }
}

function toDiagnostic({ message, severity }: Problem, range: vscode.Range): vscode.Diagnostic {
  const level = severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  return Object.assign(new vscode.Diagnostic(range, revealInvisible(message), level), { source: 'MCP Host' });
}
