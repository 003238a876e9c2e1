import { join } from 'node:path';
import type { Redactor } from '../base/redactor';
import type { StateStore } from '../base/stores';
import type { Servers } from '../servers/types';
import type { Approver } from './approver';
import { ChangeTracker } from './changes';
import { Consent } from './consent';
import { RecordingGate } from './gate';
import { GrantBook } from './grants';
import { CallRecord } from './record/call-record';
import { RuleBook } from './rules/rule-book';
import type { DefinitionChanges, Gate, Grants } from './types';

export interface GateOptions {
  servers: Servers;
  approver: Approver;
  workspaceState: StateStore;
  /** Need not exist yet. Several windows may share it. */
  storageDirectory: string;
  redactor: Redactor;
}

export interface GateParts {
  gate: Gate;
  grants: Grants;
  changes: DefinitionChanges;
  rules: RuleBook;
  record: CallRecord;
  /** Resolves when everything is on disk. */
  dispose(): Promise<void>;
}

export function createGate({ servers, approver, workspaceState, storageDirectory, redactor }: GateOptions): GateParts {
  const rules = new RuleBook(workspaceState);
  const grants = new GrantBook(servers, workspaceState, redactor);
  const changes = new ChangeTracker(servers, join(storageDirectory, 'definitions'), redactor);
  const record = new CallRecord(join(storageDirectory, 'record'), redactor);
  const gate = new RecordingGate(servers, rules, new Consent(rules, grants, changes, approver, redactor), record);
  const dispose = async (): Promise<void> => {
    await Promise.all([changes.dispose(), record.dispose()]);
  };
  return { gate, grants, changes, rules, record, dispose };
}
