import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import { oneLine } from '../../core/base/text';
import type { CallRecord } from '../../core/gate/record/call-record';
import { entryReport, exportRecord } from '../../core/gate/record/report';
import type { Reports } from '../files/reports';
import { plainLabel } from '../text';

/** The editor's Markdown support shows errors on a text much longer than this. */
const LONGEST_MARKDOWN = 4_000_000;

export async function openCall(
  record: CallRecord,
  reports: Reports,
  id: string,
  options?: vscode.TextDocumentShowOptions,
): Promise<void> {
  const entry = await record.get(id);
  const name = oneLine(`${entry.server} ${entry.subject}`, 80);
  const report = entryReport(entry, record.isRunning(id));
  await reports.show(`${name}.${report.length > LONGEST_MARKDOWN ? 'txt' : 'md'}`, report, options);
}

export async function saveRecord(record: CallRecord): Promise<void> {
  const formats = [
    { label: 'JSON', format: 'json', extension: 'json' },
    { label: 'Markdown', format: 'markdown', extension: 'md' },
  ] as const;
  const choice = await vscode.window.showQuickPick(formats, { title: t('Export Activity'), placeHolder: t('Format') });
  if (!choice) return;
  // Not in the workspace, where it could be committed by mistake.
  const defaultUri = vscode.Uri.joinPath(vscode.Uri.file(homedir()), `mcp-activity.${choice.extension}`);
  const uri = await vscode.window.showSaveDialog({ defaultUri, filters: { [choice.label]: [choice.extension] } });
  if (!uri) return;
  const pieces: Buffer[] = [];
  for await (const piece of exportRecord(record, choice.format)) pieces.push(Buffer.from(piece));
  await vscode.workspace.fs.writeFile(uri, Buffer.concat(pieces));
  void vscode.window.showInformationMessage(t('The activity was exported to {0}.', plainLabel(uri.fsPath)));
}

export async function clearRecord(record: CallRecord): Promise<void> {
  const clear = t('Clear');
  const detail = t('Every recorded call, with its arguments and result, is deleted. Grants and rules stay.');
  const choice = await vscode.window.showWarningMessage(t('Clear the activity?'), { modal: true, detail }, clear);
  if (choice === clear) await record.clear();
}
