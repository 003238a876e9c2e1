import { untilAborted } from '../base/abort';
import { HostError } from '../base/errors';
import { canonicalJson, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { Queue } from '../base/queue';
import type { Redactor } from '../base/redactor';
import type { Approver, Question } from './approver';
import { requireFit, snapshotArguments } from './arguments';
import { type GrantBook, SAMPLING_ALLOWANCE } from './grants';
import { restoreSecrets } from './masked-arguments';
import type { Proposal, Target } from './proposal';
import type { RuleBook } from './rules/rule-book';
import type { Decision, DefinitionChanges, GateRequest } from './types';
import { judge, type Verdict } from './verdict';

/** One request on its way through the gate. Its arguments change when the user edits them. */
export interface Attempt<T extends Target> extends GateRequest {
  args: JsonObject;
  /** Looks at the server anew. Throws when the request cannot run. */
  locate(): Promise<T>;
}

export interface Ruling<T extends Target> {
  target: T;
  decision: Decision;
}

export function denialError(rule?: string): HostError {
  return new HostError('denied', rule ? t('Denied by the rule: {0}', rule) : t('Denied by the user.'));
}

/** Decides a request by the rules and the grants, and asks the user where they leave it open. */
export class Consent {
  private readonly questions = new Queue();

  constructor(
    private readonly rules: RuleBook,
    private readonly grants: GrantBook,
    private readonly changes: DefinitionChanges,
    private readonly approver: Approver,
    private readonly redactor: Redactor,
  ) {}

  async decide<T extends Target>(attempt: Attempt<T>): Promise<Ruling<T>> {
    for (;;) {
      const target = await attempt.locate();
      const proposal = proposalOf(attempt, target, attempt.args);
      const verdict = this.judge(proposal);
      const ruling =
        verdict.action === 'ask'
          ? await this.askInTurn(attempt, proposal)
          : await this.apply(target, proposal, verdict);
      if (ruling) return ruling;
    }
  }

  private judge(proposal: Proposal): Verdict {
    return judge(proposal, this.rules, this.grants);
  }

  private async apply<T extends Target>(target: T, { args }: Proposal, verdict: Verdict): Promise<Ruling<T>> {
    const { action, rule, grant } = verdict;
    if (grant && target.costOf) await this.grants.spend(grant, target.costOf(args));
    const scope = grant && (grant.chatId === undefined ? 'workspace' : 'chat');
    const by = rule ? 'rule' : grant ? 'grant' : 'listing';
    return { target, decision: { allowed: action === 'allow', by, rule: rule?.label, scope } };
  }

  /** Leaves the line, with no ruling, as soon as a new grant or rule answers the question. */
  private async askInTurn<T extends Target>(attempt: Attempt<T>, proposal: Proposal): Promise<Ruling<T> | undefined> {
    const answered = new AbortController();
    const rejudge = (): void => {
      if (this.judge(proposal).action !== 'ask') answered.abort();
    };
    const listeners = [this.grants.onDidChange(rejudge), this.rules.onDidChange(rejudge)];
    const stopListening = (): void => listeners.forEach((listener) => listener.dispose());
    const waiting = attempt.signal ? AbortSignal.any([attempt.signal, answered.signal]) : answered.signal;
    try {
      return await this.questions.run(() => {
        stopListening();
        return this.ask(attempt);
      }, waiting);
    } catch (error) {
      if (answered.signal.aborted) return undefined;
      throw error;
    } finally {
      stopListening();
    }
  }

  /** An answer holds only for what was shown. If that has changed meanwhile, the question is put again. */
  private async ask<T extends Target>(attempt: Attempt<T>): Promise<Ruling<T>> {
    const signal = attempt.signal ?? new AbortController().signal;
    for (let target = await attempt.locate(); ;) {
      const shown = proposalOf(attempt, target, attempt.args);
      const verdict = this.judge(shown);
      if (verdict.action !== 'ask') return this.apply(target, shown, verdict);
      const shownGrounds = groundsOf(target, verdict);

      const answer = await untilAborted(this.approver.approve(this.question(attempt, shown, verdict), signal), signal);
      const rule = verdict.rule?.label;
      if (answer.choice === 'deny') return { target, decision: { allowed: false, by: 'user', rule } };
      if (answer.args) attempt.args = restoreSecrets(snapshotArguments(answer.args), shown.args, this.redactor);

      target = await attempt.locate();
      if (groundsOf(target, this.judge({ ...shown, target })) !== shownGrounds) continue;
      const approved = proposalOf(attempt, target, attempt.args);
      const lastWord = this.judge(approved);
      if (lastWord.action === 'deny') return this.apply(target, approved, lastWord);

      const inChat = answer.choice === 'chat' && attempt.caller.chatId !== undefined;
      const scope = answer.choice === 'always' ? 'workspace' : inChat ? 'chat' : undefined;
      if (scope) await this.grants.give(approved, scope);
      return { target, decision: { allowed: true, by: 'user', rule, scope } };
    }
  }

  private question(attempt: Attempt<Target>, proposal: Proposal, verdict: Verdict): Question {
    const { target, args } = proposal;
    const tool = target.tool?.definition;
    const change = tool && this.changes.unreviewed(attempt.server).find((each) => each.tool === tool.name);
    const difference = this.grants.lapse(proposal) ?? (change && { ...change, what: 'definition' as const });
    return {
      kind: target.kind,
      server: attempt.server,
      caller: attempt.caller,
      ...this.redactor.json({
        subject: target.subjectOf(args),
        args: structuredClone(args),
        schema: target.schema,
        description: tool?.description,
        claims: tool?.annotations,
        rule: verdict.action === 'ask' ? verdict.rule?.label : undefined,
        outsideRoots: verdict.outsideRoots,
      }),
      holdsMask: verdict.holdsMask,
      holdsSecret: this.redactor.json(args) !== args,
      difference: difference && {
        ...difference,
        markReviewed: () => this.changes.markReviewed(change ? [change] : []),
      },
      allowance: target.costOf && SAMPLING_ALLOWANCE,
      revise: (edited) => {
        const revised = proposalOf(attempt, target, restoreSecrets(edited, attempt.args, this.redactor));
        const newVerdict = this.judge(revised);
        if (newVerdict.action === 'deny') throw denialError(newVerdict.rule?.label);
        return this.question(attempt, revised, newVerdict);
      },
    };
  }
}

function proposalOf({ caller }: GateRequest, target: Target, args: JsonObject): Proposal {
  requireFit(target.check, args);
  return { target, args, caller };
}

function groundsOf({ server, launchId, tool }: Target, { rules, outsideRoots }: Verdict): string {
  return canonicalJson([server.entry.identity, launchId, tool?.fingerprint, rules.map(({ id }) => id), outsideRoots]);
}
