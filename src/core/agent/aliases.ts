import { fingerprint } from '../base/json';

const MAX_NAME = 63;
const HASH_LENGTH = 12;
const WORDS = /^[a-zA-Z0-9-]+(?:_[a-zA-Z0-9-]+)*$/;

function slug(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[^a-zA-Z0-9-]+/g, '_')
    .replace(/^_|_$/g, '');
}

function shortHash(value: unknown): string {
  return fingerprint(value).slice(0, HASH_LENGTH);
}

/**
 * The name that a model calls a tool by. It depends on these two names alone, so no other tool can change it.
 * The three forms hold `__` zero, one and two times, which keeps them apart. Each holds `_`, and no tool of the
 * host's own does.
 */
export function toolAlias(server: string, tool: string): string {
  const plain = `${server}${server.includes('_') ? '__' : '_'}${tool}`;
  if (plain.length <= MAX_NAME && /^[a-zA-Z]/.test(server) && WORDS.test(server) && WORDS.test(tool)) return plain;

  const serverPart =
    slug(
      slug(server)
        .replace(/^[^a-zA-Z]+/, '')
        .slice(0, 16),
    ) || 'mcp';
  const prefix = `${serverPart}__${shortHash([server, tool])}__`;
  return prefix + (slug(slug(tool).slice(prefix.length - MAX_NAME)) || 'tool');
}

/** Quick to say no, because it runs over every tool. */
export function isAliasOf(name: string, server: string, tool: string): boolean {
  return name.length <= MAX_NAME && (name.endsWith(tool) || name.includes('__')) && name === toolAlias(server, tool);
}

/** A property name that every provider accepts. */
export function propertyAlias(name: string): string {
  return /^[a-zA-Z0-9_.-]{1,64}$/.test(name) ? name : `${slug(name).slice(0, 40) || 'field'}_${shortHash(name)}`;
}
