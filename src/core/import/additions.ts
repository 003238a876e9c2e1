import { canonicalJson } from '../base/json';
import { MASK } from '../base/redactor';
import { joinCommandLine } from '../config/command-line';
import { replaceCredentials } from '../config/credentials';
import { readDefinition } from '../config/definition';
import { freeName } from '../config/entries';
import type { Definition } from '../config/fields';
import { mapLaunchStrings } from '../config/strings';
import type { Converted } from './convert';

const SECRET = /\$\{secret:([^{}]+)\}/g;
/** What a README writes where the reader's token goes. */
const PLACEHOLDER = /^<.*>$|^\[.*\]$|(?:^|[-_ ])(?:your|here)(?:$|[-_ ])|x{6}|\.{3}|\*{3}/i;

export interface Wanted extends Pick<Converted, 'name' | 'asked'> {
  definition: Definition;
  /** Servers from one origin mean the same secret by the same name. */
  origin: string;
}

export interface Addition {
  name: string;
  /** Holds no token. */
  definition: Definition;
  /** The tokens taken out of it, by the secret's name. */
  secrets: Map<string, string>;
}

export interface Taken {
  servers: Iterable<string>;
  secrets: Iterable<string>;
}

/** Gives each server and each secret a name that is free, so that nothing is overwritten or shared by accident. */
export function planAdditions(wanted: readonly Wanted[], taken: Taken): Addition[] {
  const claimIn =
    (names: Set<string>) =>
    (name: string): string => {
      const free = freeName(name, (candidate) => names.has(candidate));
      names.add(free);
      return free;
    };
  const claimServer = claimIn(new Set(taken.servers));
  const claimSecret = claimIn(new Set(taken.secrets));
  const claimed = new Map<string, string>();
  const claimOnce = (key: string[], name: string): string => {
    const secret = claimed.get(canonicalJson(key)) ?? claimSecret(name);
    claimed.set(canonicalJson(key), secret);
    return secret;
  };

  return wanted.map((server) => {
    const name = claimServer(server.name);
    const secrets = new Map<string, string>();
    const definition = mapLaunchStrings(server.definition, (text, label) => {
      const renamed = text.replace(SECRET, (typed, secret: string) =>
        server.asked.includes(secret) ? `\${secret:${claimOnce(['asked', server.origin, secret], secret)}}` : typed,
      );
      return replaceCredentials(renamed, label, (token) => {
        const isPlaceholder = PLACEHOLDER.test(token);
        const secretName = `${name}-${label || 'token'}`.replace(/[^\p{L}\p{N}_.]+/gu, '-');
        const secret = claimOnce(['moved', name, token, isPlaceholder ? label : ''], secretName);
        if (!isPlaceholder) secrets.set(secret, token.replaceAll('$${', '${'));
        return `\${secret:${secret}}`;
      });
    });
    return { name, definition, secrets };
  });
}

export function secretNamesIn(value: unknown): string[] {
  return [...JSON.stringify(value ?? null).matchAll(SECRET)].map(([, name]) => name!);
}

/** Equal for entries that differ at most in their tokens and their policy. */
export function likeness(entry: unknown): string {
  const { command, args, env, url, headers } = withoutTokens(readDefinition(entry).definition);
  return canonicalJson([command, args ?? [], env ?? {}, url, headers ?? {}]);
}

/** The command line or the address, safe to show. */
export function summaryOf(definition: Definition): string {
  const { url, command = '', args = [] } = withoutTokens(definition);
  return url ?? joinCommandLine([command, ...args]);
}

function withoutTokens(definition: Definition): Definition {
  return mapLaunchStrings(definition, (text, name) => replaceCredentials(text, name, () => MASK).replace(SECRET, MASK));
}
