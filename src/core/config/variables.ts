import path from 'node:path';
import { t } from '../base/l10n';
import { SettingError } from './setting-error';
import type { Folder, Surroundings } from './types';

/** `$${`, or `${…}` with at most one more level inside it, or a `${` that never closes. */
const VARIABLE = /\$\$\{|\$\{((?:[^{}]|\{[^{}]*\})*)\}|\$\{/g;
const ENVIRONMENT = /^(?:env:([^:\s]+)|([A-Za-z_]\w*))(?::-(.*))?$/s;
const HOME = /^((?:--?[\w-]+=)?)~(?=$|[/\\])/;

/** Where an entry is defined. */
export interface Place {
  surroundings: Surroundings;
  /** What `${workspaceFolder}` means there. */
  folder: Folder | undefined;
  /** What relative paths start from. */
  base: string;
}

/** Says what stands in for the variables whose values must not always be seen. */
export interface Substitutes {
  secret(name: string, typed: string): string;
  /** The default is the value itself. `value` is absent when the variable's own default applies. */
  environment?(name: string, value: string | undefined, typed: string): string | undefined;
}

/** Calls `replace` with the inside of each `${…}`. */
export function replaceVariables(text: string, replace: (inside: string, typed: string) => string): string {
  return text.replace(VARIABLE, (typed, inside?: string) => (inside === undefined ? typed : replace(inside, typed)));
}

/** One pass, so a substituted value is never expanded again. */
export function expand(text: string, place: Place, substitutes: Substitutes): string {
  return text.replace(VARIABLE, (typed, inside?: string) => {
    if (typed === '$${') return '${';
    if (inside === undefined) throw new SettingError(t('A variable has no closing brace.'));
    const body = inside.trim();
    const secret = /^secret:\s*(\S.*)$/.exec(body)?.[1];
    if (secret) return substitutes.secret(secret, typed);
    return placeVariable(body, typed, place) ?? environmentVariable(body, typed, place, substitutes);
  });
}

/** Also reads a leading `~` as a shell would. */
export function expandPath(text: string, place: Place, substitutes: Substitutes): string {
  return expand(text.replace(HOME, '$1${userHome}'), place, substitutes);
}

/** For fields that are needed before any secret is asked for. */
export function withoutSecrets(field: string): Substitutes {
  return {
    secret: () => {
      throw new SettingError(t('A secret cannot be used in "{0}".', field));
    },
  };
}

function placeVariable(body: string, typed: string, { surroundings, folder }: Place): string | undefined {
  if (body === 'userHome') return surroundings.home;
  if (body === '/' || body === 'pathSeparator') return path.sep;
  const match = /^workspaceFolder(Basename)?(?::(.+))?$/.exec(body);
  if (!match) return undefined;
  const [, basename, name] = match;
  const found = name ? surroundings.folders.find((candidate) => candidate.name === name) : folder;
  if (found) return basename ? path.basename(found.path) : found.path;
  throw new SettingError(
    name ? t('{0} names a folder that is not in this workspace.', typed) : t('{0} needs an open folder.', typed),
  );
}

function environmentVariable(body: string, typed: string, place: Place, substitutes: Substitutes): string {
  const [, prefixed, plain, fallback] = ENVIRONMENT.exec(body) ?? [];
  const name = prefixed ?? plain;
  if (!name) throw unknownVariable(body, typed);
  const value = place.surroundings.env[name];
  if (typeof value === 'string' && (value || fallback === undefined)) {
    return substitutes.environment?.(name, value, typed) ?? value;
  }
  if (fallback === undefined) {
    throw new SettingError(
      prefixed
        ? t('The environment variable {0} is not set. Set it, and start the editor again.', name)
        : t(
            'The environment variable {0} is not set. Set it, or write {1} to pass the text as it is.',
            name,
            `$${typed}`,
          ),
    );
  }
  const expanded = expand(fallback, place, substitutes);
  return substitutes.environment?.(name, undefined, typed) ?? expanded;
}

function unknownVariable(body: string, typed: string): SettingError {
  return new SettingError(
    body.startsWith('input:')
      ? t('{0} belongs to another host. Write {1} instead.', typed, typed.replace('input:', 'secret:'))
      : t('Unknown variable {0}. Write {1} to pass the text as it is.', typed, `$${typed}`),
  );
}
