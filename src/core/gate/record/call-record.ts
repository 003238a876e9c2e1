import { join } from 'node:path';
import type { Caller } from '../../base/caller';
import { Emitter } from '../../base/emitter';
import { HostError, messageOf } from '../../base/errors';
import type { JsonObject } from '../../base/json';
import { t } from '../../base/l10n';
import type { Redactor } from '../../base/redactor';
import { shorten } from '../../base/text';
import type { Decision, Outcome, RequestKind } from '../types';
import { type DecisionLine, entriesOf, type OutcomeLine, RECORD_VERSION, type RecordEntry } from './entry';
import { Journal, type JournalLimits } from './journal';
import { fitsInLine, Payloads } from './payloads';

const MEGABYTE = 1024 * 1024;
const LONGEST_TEXT = 8000;

export type RecordLimits = JournalLimits & { payloadBytes: number };

export interface DecidedRequest {
  recordId: string;
  kind: RequestKind;
  caller: Caller;
  server: string;
  subject: string;
  args: JsonObject;
  proposed?: JsonObject;
  decision: Decision;
}

/** What was asked, what was decided and what came of it, with secrets masked. */
export class CallRecord {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private readonly journal: Journal;
  private readonly payloads: Payloads;
  private readonly running = new Set<string>();

  constructor(
    directory: string,
    private readonly redactor: Redactor,
    limits: RecordLimits = { fileBytes: 8 * MEGABYTE, files: 12, payloadBytes: 256 * MEGABYTE },
  ) {
    this.journal = new Journal(directory, limits);
    this.payloads = new Payloads(join(directory, 'large'), limits.payloadBytes, redactor);
  }

  /** Returns once the decision is in the file, and throws if it could not be written. */
  writeDecision({ recordId: id, kind, caller, server, subject, args, proposed, decision }: DecidedRequest): void {
    const shown = { args: this.redactor.json(args), proposed: this.redactor.json(proposed) };
    const inLine = fitsInLine(shown);
    const line: DecisionLine = {
      version: RECORD_VERSION,
      type: 'decision',
      id,
      time: new Date().toISOString(),
      kind,
      origin: caller.origin,
      chatId: caller.chatId,
      server: shorten(String(server), LONGEST_TEXT),
      subject: this.text(String(subject)),
      decision: { ...decision, rule: decision.rule && this.text(decision.rule) },
      masked: shown.args !== args || undefined,
      edited: proposed && true,
      ...(inLine ? shown : { argsInFile: true }),
    };
    try {
      if (!inLine) this.payloads.writeNow(`${id}.args.json`, shown);
      this.journal.append(JSON.stringify(line));
    } catch (error) {
      throw new HostError('unavailable', t('Nothing was sent, as the record cannot be written: {0}', messageOf(error)));
    }
    this.running.add(id);
    this.changed.fire();
  }

  /** Never throws: the call has happened, and its caller needs the result whatever the state of the disk. */
  writeOutcome(outcome: Outcome<unknown>): void {
    const { recordId: id, status } = outcome;
    const durationMs = Math.round(outcome.durationMs * 10) / 10;
    const line: OutcomeLine = { version: RECORD_VERSION, type: 'outcome', id, status, durationMs };
    if (!this.running.delete(id)) return;
    try {
      if ('error' in outcome) line.error = this.text(outcome.error.message);
      else if (fitsInLine(outcome.result)) line.result = this.redactor.json(outcome.result);
      else {
        line.resultInFile = true;
        this.payloads.writeSoon(`${id}.result.json`, outcome.result);
      }
      this.journal.append(JSON.stringify(line));
    } catch {
      // The entry shows that its outcome is unknown.
    }
    this.changed.fire();
  }

  isRunning(id: string): boolean {
    return this.running.has(id);
  }

  /** Newest first, without large arguments and results. */
  async newest(limit = Infinity): Promise<RecordEntry[]> {
    const entries: RecordEntry[] = [];
    for await (const entry of entriesOf(this.journal.newestFirst())) if (entries.push(entry) >= limit) break;
    return entries;
  }

  /** With its whole arguments and result. */
  async get(id: string): Promise<RecordEntry> {
    for await (const entry of entriesOf(this.journal.holding(`"id":${JSON.stringify(id)}`))) {
      if (entry.id === id) return this.whole(entry);
    }
    throw new HostError(
      'invalid',
      t('This call is no longer in the record. It was cleared, or gave way to newer ones.'),
    );
  }

  /** Adds large arguments and results. `argsInFile` or `resultInFile` stays set where the file is no longer kept. */
  async whole(entry: RecordEntry): Promise<RecordEntry> {
    const args = entry.argsInFile && ((await this.payloads.read(`${entry.id}.args.json`)) as JsonObject | undefined);
    const result = entry.resultInFile && (await this.payloads.read(`${entry.id}.result.json`));
    return {
      ...entry,
      ...(args ? { ...args, argsInFile: undefined } : {}),
      ...(result ? { result, resultInFile: undefined } : {}),
    };
  }

  async clear(): Promise<void> {
    this.journal.clear();
    await this.payloads.clear();
    this.changed.fire();
  }

  async dispose(): Promise<void> {
    await this.payloads.settled();
    this.journal.close();
  }

  private text(text: string): string {
    return shorten(this.redactor.text(text), LONGEST_TEXT);
  }
}
