import type { GrantBook, HeldGrant } from './grants';
import { holdsMask } from './masked-arguments';
import { type OutsidePath, pathsOutsideRoots } from './paths/roots-guard';
import type { Proposal } from './proposal';
import type { Action, Rule } from './rules/read-rules';
import type { RuleBook } from './rules/rule-book';

export interface Verdict {
  action: Action;
  /** The rule or the grant that decided. An `allow` with neither is a read of a listed resource. */
  rule?: Rule;
  grant?: HeldGrant;
  outsideRoots: readonly OutsidePath[];
  holdsMask?: boolean;
  /** Every rule about this tool, matching or not. */
  rules: readonly Rule[];
}

/** Deny beats ask, ask beats allow and grants, and a path outside the roots needs a rule that names its argument. */
export function judge(proposal: Proposal, ruleBook: RuleBook, grants: GrantBook): Verdict {
  const { target, args, caller } = proposal;
  const { server, tool } = target;
  if (target.isListed?.(args)) return { action: 'allow', outsideRoots: [], rules: [] };

  const rules = tool ? ruleBook.concerning(server.entry, tool.definition.name) : [];
  const matching = ruleBook.matching(rules, args, server.roots);
  const denial = matching.find(({ action }) => action === 'deny');
  if (denial) return { action: 'deny', rule: denial, outsideRoots: [], rules };

  const grounds = { home: ruleBook.home, roots: server.roots, local: server.plan?.kind === 'stdio' };
  const outsideRoots =
    target.kind === 'sampling' ? [] : pathsOutsideRoots(tool?.definition.name ?? '', args, target.schema, grounds);
  const demand = matching.find(({ action }) => action === 'ask');
  // A model reads secrets masked. Writing such a text back would put the mask in the secret's place.
  const masked = (caller.origin === 'chat' || caller.origin === 'agent') && holdsMask(args);
  if (demand || masked) return { action: 'ask', rule: demand, outsideRoots, holdsMask: masked, rules };

  const permit = matching.find(({ conditions }) =>
    outsideRoots.every((outside) => conditions.some(({ argument }) => argument === outside.argument)),
  );
  if (permit) return { action: 'allow', rule: permit, outsideRoots, rules };

  const grant = outsideRoots.length === 0 ? grants.covering(proposal) : undefined;
  return { action: grant ? 'allow' : 'ask', grant, outsideRoots, rules };
}
