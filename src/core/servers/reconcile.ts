import { asHostError, HostError } from '../base/errors';
import { t } from '../base/l10n';
import type { LaunchPlan, ServerEntry } from '../config/types';

/** An entry with what it would launch at this moment, or why it cannot. */
export type Definition = { entry: ServerEntry } & (
  { plan: LaunchPlan; problem?: undefined } | { plan?: undefined; problem: HostError }
);

export interface Difference {
  add: Definition[];
  remove: Definition[];
  relaunch: Definition[];
  policyOnly: Definition[];
}

export function define(entry: ServerEntry, trusted: boolean): Definition {
  // Planning reads `envFile`, which an untrusted workspace must not get to choose.
  if (!trusted) return { entry, problem: untrustedError(entry.name) };
  try {
    return { entry, plan: entry.plan() };
  } catch (error) {
    return { entry, problem: asHostError(error, 'unavailable') };
  }
}

export function sameLaunch(a: Definition, b: Definition): boolean {
  return a.plan?.id === b.plan?.id && a.problem?.message === b.problem?.message;
}

export function difference(current: readonly Definition[], next: readonly Definition[]): Difference {
  const unmatched = new Map(current.map((definition) => [definition.entry.identity, definition]));
  const kept: Omit<Difference, 'remove'> = { add: [], relaunch: [], policyOnly: [] };
  for (const definition of next) {
    const before = unmatched.get(definition.entry.identity);
    unmatched.delete(definition.entry.identity);
    if (!before) kept.add.push(definition);
    else kept[sameLaunch(before, definition) ? 'policyOnly' : 'relaunch'].push(definition);
  }
  return { ...kept, remove: [...unmatched.values()] };
}

function untrustedError(name: string): HostError {
  return new HostError('unavailable', t('"{0}" does not start in an untrusted workspace.', name), {
    nextStep: t('Trust the workspace to start it.'),
  });
}
