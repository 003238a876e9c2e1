import { t } from '../base/l10n';
import { readDefinition } from './definition';
import { envFilePath, makePlan } from './plan';
import { readPolicy, rootsOutside } from './policy';
import { SettingError } from './setting-error';
import type { NamedEntry } from './spellings';
import type { LaunchPlan, ServerEntry, SettingsDiagnostic, SettingsSource, Surroundings } from './types';
import type { Place } from './variables';

export interface Candidate extends NamedEntry {
  source: SettingsSource;
}

/** Reads one entry, which the user will know as `name`. */
export function readEntry(
  name: string,
  { name: key, value, path, source }: Candidate,
  surroundings: Surroundings,
): { entry: ServerEntry; diagnostics: SettingsDiagnostic[] } {
  const place = placeOf(source, surroundings);
  const { definition, errors, warnings } = readDefinition(value);
  const attempt = <T>(read: () => T, faults: SettingError[]): T | undefined => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof SettingError)) throw error;
      faults.push(error);
      return undefined;
    }
  };

  attempt(() => checkServerName(key), errors);
  const policy =
    attempt(() => readPolicy(definition, place), errors) ??
    readPolicy({ roots: false, disabled: definition.disabled }, place);
  const plan = (): LaunchPlan => {
    if (errors[0]) throw errors[0];
    return makePlan(definition, place, source.scope === 'user' ? [] : rootsOutside(policy.roots, surroundings.folders));
  };
  // These can pass without a settings change, so `plan` finds them anew each time.
  const launchErrors: SettingError[] = [];
  // An untrusted workspace must not choose files for us to open.
  const mayLaunch = surroundings.trusted && !policy.disabled;
  if (errors.length === 0 && mayLaunch) attempt(plan, launchErrors);

  const { envFile } = definition;
  const diagnose = (faults: SettingError[], severity: 'error' | 'warning'): SettingsDiagnostic[] =>
    faults.map((fault) => ({ source, path: [...path, ...fault.path], severity, message: `${key}: ${fault.message}` }));
  return {
    entry: {
      name,
      key,
      scope: source.scope,
      definedAt: { source, path },
      identity: identityOf(name, source, surroundings),
      policy,
      envFile: envFile && mayLaunch ? attempt(() => envFilePath(envFile, place), []) : undefined,
      plan,
    },
    diagnostics: [...diagnose([...errors, ...launchErrors], 'error'), ...diagnose(warnings, 'warning')],
  };
}

/** Rules and slash commands put a `/` after the name. */
export function checkServerName(name: string): void {
  if (!/^[^/\p{C}]+$/u.test(name)) {
    throw new SettingError(t('A server name cannot be empty, or have "/" or an invisible character in it.'));
  }
}

/** A user's server starts at home, so that a repository cannot plant what `npx` or `python -m` finds. */
function placeOf(source: SettingsSource, surroundings: Surroundings): Place {
  const folder = source.folder ?? surroundings.folders[0];
  return { surroundings, folder, base: source.scope === 'user' || !folder ? surroundings.home : folder.path };
}

function identityOf(name: string, { scope, folder }: SettingsSource, { workspaceId }: Surroundings): string {
  return JSON.stringify(scope === 'user' ? [scope, name] : [scope, folder?.path ?? workspaceId, name]);
}
