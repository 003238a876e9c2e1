import path from 'node:path';
import { fingerprint, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { MASK } from '../base/redactor';
import { joinCommandLine } from './command-line';
import { credentialsIn, replaceCredentials } from './credentials';
import { readEnvFile } from './env-file';
import type { Definition } from './fields';
import { checkHttp, expandDefinition, toLaunch, withCommandSplit } from './launch';
import { atField, SettingError } from './setting-error';
import { mapLaunchStrings } from './strings';
import type { LaunchPlan } from './types';
import { expandPath, type Place, withoutSecrets } from './variables';

/** Masking a shorter guess everywhere would garble ordinary text. */
const SHORTEST_GUESSED_SECRET = 6;

/** `outsideRoots` are agreed to like the launch itself. */
export function makePlan(typed: Definition, place: Place, outsideRoots: readonly string[]): LaunchPlan {
  const definition = withCommandSplit(inUse(typed), place);
  const envFile = loadEnvFile(definition, place);
  const fileEnv = envFile?.values ?? {};

  // No setting can hold a NUL, so typed text cannot pass for one of these marks.
  const secretNames = new Set<string>();
  const environmentCredentials: string[] = [];
  const marked = expandDefinition(definition, place, {
    secret: (name) => {
      secretNames.add(name);
      return `\0secret:${name}\0`;
    },
    environment: (name, value) => {
      if (value === undefined) return undefined;
      environmentCredentials.push(...credentialsIn(value, name));
      return replaceCredentials(value, name, () => `\0env:${name}\0`);
    },
  });

  const complete: LaunchPlan['complete'] = (secrets) => {
    const expanded = expandDefinition(definition, place, { secret: (name) => secretValue(secrets, name) });
    const launch = toLaunch(expanded, place.base, fileEnv);
    if (launch.kind === 'http') checkHttp(launch);
    const guessed = [...environmentCredentials, ...credentialsOf(expanded), ...credentialsOf({ env: fileEnv })];
    const sensitive = [
      ...[...secretNames].map((name) => secretValue(secrets, name)),
      ...guessed.filter((value) => value.length >= SHORTEST_GUESSED_SECRET),
    ];
    return { launch, sensitive: [...new Set(sensitive)] };
  };
  // With no secret to wait for, a bad address or header is known now.
  if (secretNames.size === 0) complete({});

  const launch = toLaunch(marked, place.base, fileEnv);
  const shown = masked(
    expandDefinition(definition, place, { secret: (_name, text) => text, environment: (_name, _value, text) => text }),
  );
  const review: JsonObject = {
    ...shown,
    ...(launch.kind === 'stdio' && { cwd: shownFolder(shown.cwd, place) }),
    ...(envFile && { envFile: { path: envFile.path, sets: masked({ env: fileEnv }).env } }),
    ...(outsideRoots.length > 0 && { rootsOutsideWorkspace: outsideRoots }),
  };
  return {
    id: fingerprint({ launch, outsideRoots }),
    kind: launch.kind,
    summary: shown.url ?? joinCommandLine([shown.command ?? '', ...(shown.args ?? [])]),
    review,
    secretNames: [...secretNames],
    complete,
  };
}

/** Only the fields that this kind of server uses, and that say something. */
function inUse({ command, args, cwd, env, envFile, framing, url, type, headers, oauth }: Definition): Definition {
  const fields = url ? { url, type, headers, oauth } : { command, args, cwd, env, envFile, framing };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => Object.keys(value ?? {}).length > 0));
}

function loadEnvFile(
  { envFile }: Definition,
  place: Place,
): { path: string; values: Record<string, string> } | undefined {
  if (!envFile) return undefined;
  return atField(['envFile'], () => {
    const file = envFilePath(envFile, place);
    return { path: file, values: readEnvFile(file) };
  });
}

export function envFilePath(envFile: string, place: Place): string {
  return path.resolve(place.base, expandPath(envFile, place, withoutSecrets('envFile')));
}

function secretValue(secrets: Readonly<Record<string, string>>, name: string): string {
  const value = secrets[name];
  if (typeof value !== 'string') throw new SettingError(t('The secret "{0}" has no value.', name));
  return value;
}

function credentialsOf(definition: Definition): string[] {
  const found: string[] = [];
  mapLaunchStrings(definition, (text, name) => {
    found.push(...credentialsIn(text, name));
    return text;
  });
  return found;
}

function masked(definition: Definition): Definition {
  return mapLaunchStrings(definition, (text, name) => replaceCredentials(text, name, () => MASK));
}

function shownFolder(cwd: string | undefined, { base }: Place): string {
  return cwd?.startsWith('${') ? cwd : path.resolve(base, cwd ?? '.');
}
