import { homedir } from 'node:os';
import { Emitter } from '../../base/emitter';
import type { JsonObject } from '../../base/json';
import { type StateStore, Stored } from '../../base/stores';
import type { SettingsDiagnostic, SettingsSource, Surroundings } from '../../config/types';
import { readRules, type Rule, type ServerNames } from './read-rules';

/** An `allow` that the workspace's settings propose. */
export interface ProposedRule {
  id: string;
  label: string;
  accepted: boolean;
}

/** The rules of `mcpHost.approvals` that are in force. */
export class RuleBook {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private readonly stored: Stored<string[]>;
  private accepted: ReadonlySet<string>;
  private surroundings: Surroundings = { trusted: false, workspaceId: '', folders: [], home: homedir(), env: {} };
  private written: readonly Rule[] = [];
  private inForce: readonly Rule[] = [];
  private signature = '';

  constructor(workspaceState: StateStore) {
    this.stored = new Stored<string[]>(workspaceState, 'acceptedRules', 1, []);
    this.accepted = new Set(this.stored.get());
  }

  get home(): string {
    return this.surroundings.home;
  }

  configure(sources: readonly SettingsSource[], surroundings: Surroundings): SettingsDiagnostic[] {
    const { rules, diagnostics } = readRules(sources, surroundings);
    this.written = rules;
    this.surroundings = surroundings;
    this.update();
    return diagnostics;
  }

  /** Empty in an untrusted workspace, where none of them can take effect. */
  proposed(): ProposedRule[] {
    if (!this.surroundings.trusted) return [];
    const { accepted } = this;
    return this.written.filter(needsAcceptance).map(({ id, label }) => ({ id, label, accepted: accepted.has(id) }));
  }

  /** Makes `ids` the whole set of accepted rules. A rule that has changed since it was shown has another id. */
  async accept(ids: readonly string[]): Promise<void> {
    this.accepted = new Set(ids);
    this.update();
    await this.stored.set([...ids]);
  }

  /** The rule that denies the tool whatever its arguments. */
  outrightDenial(server: ServerNames, tool: string): Rule | undefined {
    return this.inForce.find(
      (rule) => rule.action === 'deny' && rule.conditions.length === 0 && rule.concerns(server, tool),
    );
  }

  concerning(server: ServerNames, tool: string): Rule[] {
    return this.inForce.filter((rule) => rule.concerns(server, tool));
  }

  matching(rules: readonly Rule[], args: JsonObject, roots: readonly string[]): Rule[] {
    const { home, folders } = this.surroundings;
    const places = { home, bases: [...new Set([...roots, ...folders.map(({ path }) => path)])] };
    return rules.filter((rule) => rule.conditions.every((condition) => condition.holds(args, places)));
  }

  private update(): void {
    const proposed = this.proposed();
    const accepted = new Set(proposed.filter((rule) => rule.accepted).map(({ id }) => id));
    this.inForce = this.written.filter((rule) => !needsAcceptance(rule) || accepted.has(rule.id));
    const signature = [this.inForce, proposed].map((rules) => rules.map(({ id }) => id).join()).join(';');
    if (signature === this.signature) return;
    this.signature = signature;
    this.changed.fire();
  }
}

function needsAcceptance(rule: Rule): boolean {
  return rule.action === 'allow' && rule.scope !== 'user';
}
