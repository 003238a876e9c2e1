import * as vscode from 'vscode';
import { HostError } from '../../core/base/errors';
import { isObject, type JsonObject } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import { readModelSettings } from '../../core/models/settings';
import type { ModelSettings } from '../../core/models/types';
import { plainLabel } from '../text';

const SETTING = 'mcpHost.models';

/** The user's own value only: a repository must not be able to say where the conversation goes. */
function userValue(): unknown {
  return vscode.workspace.getConfiguration().inspect(SETTING)?.globalValue;
}

export function configuredModels(): ModelSettings[] {
  return readModelSettings(userValue()).models;
}

/** Calls `apply` at once and on each change. A problem is shown once, when it first appears. */
export function watchModels(apply: (models: ModelSettings[]) => void): vscode.Disposable {
  let shown: string[] = [];
  const read = (): void => {
    const { models, problems } = readModelSettings(userValue());
    for (const problem of problems) if (!shown.includes(problem)) void warn(problem);
    shown = problems;
    apply(models);
  };
  read();
  return vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration(SETTING)) read();
  });
}

/** Saves `entry` under `name`, or under a numbered name when that is taken, and returns the name. */
export async function addModelEntry(name: string, entry: JsonObject): Promise<string> {
  const value = userValue() ?? {};
  if (!isObject(value)) throw new HostError('invalid', readModelSettings(value).problems.join(' '));
  let freeName = name;
  for (let count = 2; Object.hasOwn(value, freeName); count++) freeName = `${name} (${count})`;
  await vscode.workspace
    .getConfiguration()
    .update(SETTING, { ...value, [freeName]: entry }, vscode.ConfigurationTarget.Global);
  return freeName;
}

async function warn(problem: string): Promise<void> {
  if (!(await vscode.window.showWarningMessage(plainLabel(problem, 500), t('Open Settings')))) return;
  await vscode.commands.executeCommand('workbench.action.openSettingsJson', { revealSetting: { key: SETTING } });
}
