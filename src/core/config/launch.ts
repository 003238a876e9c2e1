import { statSync } from 'node:fs';
import path from 'node:path';
import { t } from '../base/l10n';
import { splitCommandLine } from './command-line';
import type { Definition } from './fields';
import { atField, SettingError } from './setting-error';
import { mapLaunchStrings } from './strings';
import type { HttpLaunch, Launch } from './types';
import { expand, expandPath, type Place, type Substitutes } from './variables';

const KEEP_SECRETS: Substitutes = { secret: (_name, typed) => typed };

export function expandDefinition(definition: Definition, place: Place, substitutes: Substitutes): Definition {
  return mapLaunchStrings(definition, (text, _name, field) =>
    (field === 'headers' || field === 'oauth' ? expand : expandPath)(text, place, substitutes),
  );
}

/** Moves the rest of a command line typed in `command` to `args`, unless it is a path with a space in it. */
export function withCommandSplit(definition: Definition, place: Place): Definition {
  const { command, cwd = '.' } = definition;
  if (!command || !/[\s"']/.test(command)) return definition;
  const resolve = (field: string, text: string): string =>
    atField([field], () => expandPath(text, place, KEEP_SECRETS));
  const isFile = (text: string): boolean => {
    const file = path.resolve(place.base, resolve('cwd', cwd), resolve('command', text));
    try {
      return statSync(file).isFile();
    } catch {
      return false;
    }
  };
  const firstWord = /^(?:\$\{[^}]*\}|\S)+/.exec(command)![0];
  const startsAsPath = /^[^"'=]*[/\\]/.test(firstWord);
  if (startsAsPath && (isFile(command) || !(isFile(firstWord) || /\s-/.test(command)))) return definition;
  const line = atField(['command'], () => splitCommandLine(command));
  return {
    ...definition,
    command: line.command,
    args: [...line.args, ...(definition.args ?? [])],
    env: { ...line.env, ...definition.env },
  };
}

/** `definition` is already expanded. */
export function toLaunch(definition: Definition, base: string, fileEnv: Record<string, string>): Launch {
  const {
    command,
    args = [],
    cwd = '.',
    env,
    framing = 'lines',
    url = '',
    headers = {},
    oauth = {},
    type,
  } = definition;
  if (command === undefined) {
    return {
      kind: 'http',
      url: url.trim(),
      headers,
      oauth,
      transport: type === 'http' || type === 'sse' ? type : 'auto',
    };
  }
  if (!command) throw new SettingError(t('"{0}" is empty.', 'command'), ['command']);
  return { kind: 'stdio', command, args, cwd: path.resolve(base, cwd), env: { ...fileEnv, ...env }, framing };
}

/** `fetch` would refuse these too, but with the value, which may be a secret, in its message. */
export function checkHttp({ url, headers }: HttpLaunch): void {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new SettingError(t('"url" must be an address that starts with https:// or http://.'), ['url']);
  }
  const { username, password } = new URL(url);
  if (username || password) {
    throw new SettingError(t('"url" cannot hold a user name or password. Use an "Authorization" header.'), ['url']);
  }
  for (const [name, value] of Object.entries(headers)) {
    if (/[^\t -~\xa1-\xff]/.test(value.replace(/[\r\n]+$/, ''))) {
      throw new SettingError(t('The header "{0}" has a no-break space, or a character that HTTP cannot carry.', name), [
        'headers',
        name,
      ]);
    }
  }
}
