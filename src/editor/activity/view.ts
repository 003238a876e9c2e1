import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import { formatDuration } from '../../core/base/text';
import { summarizeArguments } from '../../core/gate/argument-summary';
import type { CallRecord } from '../../core/gate/record/call-record';
import type { RecordEntry } from '../../core/gate/record/entry';
import { decisionText, kindText, originText } from '../../core/gate/record/wording';
import { coalesce } from '../coalesce';
import { plainLabel, tooltip } from '../text';
import { statusLook } from './status';

const PAGE = 200;
const REFRESH_DELAY_MS = 150;
const ICON_COLORS: Record<string, string> = { pass: 'testing.iconPassed', error: 'testing.iconFailed' };

/** Without an entry, it is the row that shows older ones. */
export interface ActivityNode {
  id: string;
  entry?: RecordEntry;
}

/** The end of the record, newest first. It reads only what it shows. */
export class ActivityView implements vscode.TreeDataProvider<ActivityNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView('mcpHost.activity', { treeDataProvider: this });
  private readonly registration: vscode.Disposable;
  private limit = PAGE;

  constructor(private readonly record: CallRecord) {
    const refreshSoon = coalesce(() => this.changed.fire(), REFRESH_DELAY_MS);
    this.registration = vscode.Disposable.from(
      this.view,
      record.onDidChange(refreshSoon),
      // Another window may have written meanwhile.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && refreshSoon()),
    );
  }

  async getChildren(): Promise<ActivityNode[]> {
    const entries = await this.record.newest(this.limit + 1);
    const nodes = entries.slice(0, this.limit).map((entry) => ({ id: entry.id, entry }));
    return entries.length > this.limit ? [...nodes, { id: 'older' }] : nodes;
  }

  getTreeItem({ id, entry }: ActivityNode): vscode.TreeItem {
    if (!entry) {
      const label = t('Show Older');
      const command = { command: 'mcpHost.showOlderActivity', title: label };
      return { id, label, iconPath: new vscode.ThemeIcon('history'), command };
    }
    const { label: status, icon } = statusLook(entry.status, this.record.isRunning(id));
    const color = ICON_COLORS[icon];
    const label = plainLabel(`${entry.server} / ${entry.subject}`, 120);
    const duration = entry.decision.allowed && entry.durationMs !== undefined ? [formatDuration(entry.durationMs)] : [];
    const facts = [status, ...duration, timeText(new Date(entry.time))];
    return {
      id,
      label,
      description: facts.join(' · '),
      iconPath: new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined),
      contextValue: entry.kind === 'tool' ? 'call' : 'entry',
      command: { command: 'mcpHost.openCall', title: t('Open Arguments and Result'), arguments: [id] },
      accessibilityInformation: { label: [label, kindText(entry.kind), ...facts].join(', ') },
    };
  }

  resolveTreeItem(item: vscode.TreeItem, { entry }: ActivityNode): vscode.TreeItem {
    if (!entry) return item;
    const { server, subject, kind, origin, decision, error, args } = entry;
    const paragraphs = [`${kindText(kind)} · ${originText(origin)}`, decisionText(decision), error];
    item.tooltip = tooltip(`${server} / ${subject}`, paragraphs, args && summarizeArguments(args).text);
    return item;
  }

  showOlder(): void {
    this.limit += PAGE;
    this.changed.fire();
  }

  dispose(): void {
    this.registration.dispose();
  }
}

function timeText(time: Date): string {
  return time.toDateString() === new Date().toDateString() ? time.toLocaleTimeString() : time.toLocaleString();
}
