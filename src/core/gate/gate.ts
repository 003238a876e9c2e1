import { randomUUID } from 'node:crypto';
import type {
  CallToolResult,
  CreateMessageRequestParams,
  CreateMessageResultWithTools,
  ReadResourceResult,
} from '@modelcontextprotocol/client';
import { cancelledError } from '../base/abort';
import type { Event } from '../base/emitter';
import { asHostError, HostError } from '../base/errors';
import { canonicalJson, type JsonObject } from '../base/json';
import type { Servers } from '../servers/types';
import { snapshotArguments } from './arguments';
import { type Attempt, type Consent, denialError } from './consent';
import type { Target } from './proposal';
import type { CallRecord } from './record/call-record';
import type { Rule } from './rules/read-rules';
import type { RuleBook } from './rules/rule-book';
import { Targets } from './targets';
import type { Decision, Gate, GateRequest, Outcome, RequestKind } from './types';

interface Passage<T extends Target, Result> {
  kind: RequestKind;
  subject: string;
  args: unknown;
  locate: () => Promise<T>;
  send: (target: T, args: JsonObject) => Promise<Result>;
}

/** Every request takes the same way: check, decide, record, send, record. */
export class RecordingGate implements Gate {
  readonly onDidChangeRules: Event<void>;
  private readonly targets = new Targets();

  constructor(
    private readonly servers: Servers,
    private readonly rules: RuleBook,
    private readonly consent: Consent,
    private readonly record: CallRecord,
  ) {
    this.onDidChangeRules = rules.onDidChange;
  }

  isDenied(server: string, tool: string): boolean {
    return this.outrightDenial(server, tool) !== undefined;
  }

  callTool(request: GateRequest & { tool: string; args: unknown }): Promise<Outcome<CallToolResult>> {
    const { signal, caller, onProgress } = request;
    return this.pass(request, {
      kind: 'tool',
      subject: request.tool,
      args: request.args,
      locate: () => this.targets.tool(this.servers.get(request.server), request.tool, signal),
      send: ({ live, tool }, args) => live.sendToolCall(tool.definition, args, { signal, caller, onProgress }),
    });
  }

  readResource(request: GateRequest & { uri: string }): Promise<Outcome<ReadResourceResult>> {
    const { signal, caller, onProgress } = request;
    return this.pass(request, {
      kind: 'read',
      subject: request.uri,
      args: { uri: request.uri },
      locate: () => this.targets.read(this.servers.get(request.server), signal),
      send: ({ server }, { uri }) => server.readResource(String(uri), { signal, caller, onProgress }),
    });
  }

  sample(
    request: GateRequest & { params: CreateMessageRequestParams; modelName: string },
    generate: (approved: CreateMessageRequestParams) => Promise<CreateMessageResultWithTools>,
  ): Promise<Outcome<CreateMessageResultWithTools>> {
    return this.pass(request, {
      kind: 'sampling',
      subject: request.modelName,
      args: request.params,
      locate: () => this.targets.sampling(this.servers.get(request.server), request.modelName),
      send: (_target, args) => generate(args as CreateMessageRequestParams),
    });
  }

  private outrightDenial(name: string, tool: string): Rule | undefined {
    return this.rules.outrightDenial(this.servers.find(name)?.entry ?? { name, key: name }, tool);
  }

  private async pass<T extends Target, Result extends object>(
    request: GateRequest,
    { kind, subject, args: given, locate, send }: Passage<T, Result>,
  ): Promise<Outcome<Result>> {
    const { server, caller, signal } = request;
    const attempt: Attempt<T> = { server, caller, signal, locate, args: {} };
    let proposed = attempt.args;
    let decision: Decision = { allowed: false, by: 'host' };
    let next: { target: T } | { error: HostError };
    try {
      proposed = attempt.args = snapshotArguments(given);
      if (signal?.aborted) throw cancelledError();
      const denial = kind === 'tool' && this.outrightDenial(server, subject);
      if (denial) {
        decision = { allowed: false, by: 'rule', rule: denial.label };
        throw denialError(denial.label);
      }
      const ruling = await this.consent.decide(attempt);
      if (signal?.aborted) throw cancelledError();
      ({ decision } = ruling);
      subject = ruling.target.subjectOf(attempt.args);
      if (!decision.allowed) throw denialError(decision.by === 'rule' ? decision.rule : undefined);
      next = ruling;
    } catch (error) {
      next = { error: asHostError(error, 'unavailable') };
    }

    const { args } = attempt;
    const edited = args !== proposed && canonicalJson(args) !== canonicalJson(proposed);
    const facts = { recordId: randomUUID(), server, subject, args, edited };
    try {
      this.record.writeDecision({ ...facts, kind, caller, decision, proposed: edited ? proposed : undefined });
    } catch (error) {
      if ('target' in next) next = { error: asHostError(error, 'unavailable') };
    }

    const start = performance.now();
    let outcome: Outcome<Result>;
    try {
      if ('error' in next) throw next.error;
      const result = await send(next.target, args);
      const status = 'isError' in result && result.isError === true ? 'toolError' : 'done';
      outcome = { ...facts, durationMs: performance.now() - start, status, result };
    } catch (cause) {
      const error =
        signal?.aborted && !(cause instanceof HostError) ? cancelledError() : asHostError(cause, 'serverError');
      outcome = { ...facts, durationMs: performance.now() - start, status: error.code, error };
    }
    this.record.writeOutcome(outcome);
    return outcome;
  }
}
