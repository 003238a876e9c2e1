import * as vscode from 'vscode';
import type { Redactor } from '../../core/base/redactor';
import type { CallRecord } from '../../core/gate/record/call-record';
import type { RuleBook } from '../../core/gate/rules/rule-book';
import type { DefinitionChanges, Gate } from '../../core/gate/types';
import type { Server, Servers } from '../../core/servers/types';
import { clearRecord, openCall, saveRecord } from '../activity/commands';
import { ActivityView, type ActivityNode } from '../activity/view';
import { registerCommands } from '../commands/register';
import type { Reports } from '../files/reports';
import { ToolRunner, type ToolNode } from '../run-tool/runner';
import type { QuickPickApprover } from './approver';
import { showDefinitionChange } from './difference';
import { offerWorkspaceRules, reviewRules } from './workspace-rules';

interface ApprovalServices {
  servers: Servers;
  gate: Gate;
  changes: DefinitionChanges;
  rules: RuleBook;
  record: CallRecord;
  approver: QuickPickApprover;
  reports: Reports;
  redactor: Redactor;
}

export function registerApprovals(services: ApprovalServices): vscode.Disposable {
  const { rules, record, approver, reports } = services;
  const view = new ActivityView(record);
  const runner = new ToolRunner({ ...services, editor: approver.argumentsEditor });
  return vscode.Disposable.from(
    view,
    offerWorkspaceRules(rules),
    registerCommands({
      openCall: (target: string | ActivityNode) =>
        openCall(record, reports, typeof target === 'string' ? target : target.id),
      runAgain: ({ id }: ActivityNode) => runner.runAgain(id),
      showOlderActivity: () => view.showOlder(),
      exportRecord: () => saveRecord(record),
      clearRecord: () => clearRecord(record),
      runTool: (node?: Partial<ToolNode>) => runner.runByHand(node),
      reviewRules: () => reviewRules(rules),
      showDefinitionChange: (target: string | { server: Server; tool?: ToolNode['tool'] }, tool?: string) =>
        typeof target === 'string'
          ? showDefinitionChange(services, target, tool ?? undefined)
          : showDefinitionChange(services, target.server.name, target.tool?.name),
    }),
  );
}
