import type { Tool } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { HostError } from '../../core/base/errors';
import type { JsonObject } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import { MASK, type Redactor } from '../../core/base/redactor';
import { compileSchema, requireFit } from '../../core/gate/arguments';
import { refuseMask } from '../../core/gate/masked-arguments';
import type { CallRecord } from '../../core/gate/record/call-record';
import type { Gate } from '../../core/gate/types';
import { maskError } from '../../core/servers/mask-error';
import type { Server, Servers } from '../../core/servers/types';
import { openCall } from '../activity/commands';
import type { ArgumentsEditor } from '../approvals/arguments-editor';
import { signalOf } from '../cancellation';
import type { Reports } from '../files/reports';
import { plainLabel } from '../text';
import { prefilledArguments } from './prefill';

export interface ToolNode {
  server: Server;
  tool: Tool;
}

interface RunnerServices {
  servers: Servers;
  gate: Gate;
  record: CallRecord;
  reports: Reports;
  redactor: Redactor;
  editor: ArgumentsEditor;
}

interface Call {
  server: string;
  tool: string;
  origin: 'manual' | 'again';
}

/** Calls that the user starts. They pass the gate like any other. */
export class ToolRunner {
  constructor(private readonly services: RunnerServices) {}

  async runByHand(node: Partial<ToolNode> | undefined): Promise<void> {
    const { server, tool } = (node?.server && node.tool ? node : await this.pickTool()) ?? {};
    if (!server || !tool) return;
    const text = prefilledArguments(this.services.redactor.json(tool));
    await this.editAndRun({ server: server.name, tool: tool.name, origin: 'manual' }, tool.inputSchema, text);
  }

  async runAgain(recordId: string): Promise<void> {
    const { server, subject: tool, args, masked } = await this.services.record.get(recordId);
    const call = { server, tool, origin: 'again' } as const;
    if (!args) throw new HostError('invalid', t('The arguments of this call are no longer kept.'));
    if (!masked) return this.run(call, args);
    const schema = this.services.servers.get(server).enabledTools.get(tool)?.inputSchema ?? {};
    const note = t('The record does not keep secrets. Replace each {0} to run this call again.', MASK);
    await this.editAndRun(call, schema, `// ${note}\n${JSON.stringify(args, null, 2)}\n`);
  }

  private async pickTool(): Promise<ToolNode | undefined> {
    const { servers, gate, redactor } = this.services;
    const items = servers.all().flatMap((server) =>
      [...server.enabledTools.values()]
        .filter((tool) => !gate.isDenied(server.name, tool.name))
        .map((tool) => ({
          label: plainLabel(tool.name),
          description: plainLabel(server.name),
          detail: plainLabel(redactor.text(tool.description ?? '')),
          node: { server, tool },
        })),
    );
    if (items.length === 0) {
      throw new HostError('unavailable', t('No server offers a tool. Add or start one in the Servers view.'));
    }
    const options = { title: t('Run Tool'), placeHolder: t('Choose a tool'), matchOnDescription: true };
    return (await vscode.window.showQuickPick(items, options))?.node;
  }

  /** The editor stays open after a run, for the next try. */
  private async editAndRun(call: Call, schema: JsonObject, text: string): Promise<void> {
    const { editor, redactor } = this.services;
    const check = await compileSchema(schema);
    const submit = (args: JsonObject): Promise<void> => {
      refuseMask(args);
      requireFit(check, args);
      return this.run(call, args, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: true });
    };
    const draft = { name: `${call.server} ${call.tool}`, text, action: t('Run with These Arguments'), submit };
    await editor.open({ ...draft, schema: redactor.json(schema) });
  }

  private async run(call: Call, args: JsonObject, place?: vscode.TextDocumentShowOptions): Promise<void> {
    const { gate, record, reports, redactor } = this.services;
    const { server, tool, origin } = call;
    const title = plainLabel(`${server} / ${tool}`);
    const outcome = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      (display, token) =>
        gate.callTool({
          server,
          tool,
          args,
          caller: { origin },
          signal: signalOf(token),
          onProgress: ({ progress, total, message }) => {
            const count = total === undefined ? `${progress}` : `${progress}/${total}`;
            display.report({ message: plainLabel(redactor.text(message ?? count)) });
          },
        }),
    );
    if ('error' in outcome) throw maskError(outcome.error, redactor);
    await openCall(record, reports, outcome.recordId, place);
  }
}
