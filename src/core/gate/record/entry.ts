import type { Origin } from '../../base/caller';
import { isObject, type JsonObject } from '../../base/json';
import type { Decision, OutcomeStatus, RequestKind } from '../types';

export const RECORD_VERSION = 1;

/** Written before anything is sent. */
export interface DecisionLine {
  version: typeof RECORD_VERSION;
  type: 'decision';
  id: string;
  time: string;
  kind: RequestKind;
  origin: Origin;
  chatId?: string;
  server: string;
  subject: string;
  decision: Decision;
  /** Whether a secret was masked in the arguments, so that they are not those that were sent. */
  masked?: true;
  edited?: true;
  /** Whether `args` and `proposed` are in a file of their own. */
  argsInFile?: true;
  args?: JsonObject;
  /** The arguments before the user edited them. */
  proposed?: JsonObject;
}

export interface OutcomeLine {
  version: typeof RECORD_VERSION;
  type: 'outcome';
  id: string;
  status: OutcomeStatus;
  durationMs: number;
  error?: string;
  resultInFile?: true;
  result?: unknown;
}

/** One request. Without a `status` it is still running, or its window closed first. */
export type RecordEntry = Omit<DecisionLine, 'type'> & Partial<Omit<OutcomeLine, 'type'>>;

/** Joins lines, given newest first, into entries. Torn lines and those of other versions are passed over. */
export async function* entriesOf(batches: AsyncIterable<string[]>): AsyncGenerator<RecordEntry> {
  const outcomes = new Map<string, OutcomeLine>();
  for await (const batch of batches) {
    for (const text of batch) {
      const line = parseLine(text);
      if (line?.type === 'outcome') outcomes.set(line.id, line);
      if (line?.type !== 'decision') continue;
      const { type: _type, ...entry } = { ...line, ...outcomes.get(line.id) };
      outcomes.delete(line.id);
      yield entry;
    }
  }
}

function parseLine(text: string): DecisionLine | OutcomeLine | undefined {
  if (!text) return undefined;
  try {
    const line: unknown = JSON.parse(text);
    return isObject(line) && line.version === RECORD_VERSION ? (line as unknown as DecisionLine) : undefined;
  } catch {
    return undefined;
  }
}
