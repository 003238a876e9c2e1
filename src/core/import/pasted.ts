import { HostError } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { splitCommandLine } from '../config/command-line';
import { credentialsIn } from '../config/credentials';
import type { Definition } from '../config/fields';
import { parseJsonc } from '../config/jsonc';
import { isServerEntry, namedEntries } from '../config/spellings';
import { type Converted, convertServer, type Origin } from './convert';
import { ANY_DIALECT } from './hosts';
import { isAddress, readInstallCommand } from './install-command';
import { parseToml } from './toml';

const RUNNER =
  /^(?:npx|bunx?|pnpm|yarn|dlx|uvx?|pipx|node|deno|python[\d.]*|docker|podman|java|dotnet|go|cmd|run|tool|exec)$/;

export interface Pasted {
  servers: (Converted & { definition: Definition })[];
  /** Whether the name is our guess, because the text gave none. */
  guessedName: boolean;
}

/** Reads what a server's README gives: a command line, an address, or a snippet for any host. */
export function readPasted(typed: string, environment: Origin['environment']): Pasted {
  const text = typed
    .replaceAll('\u00a0', ' ')
    .trim()
    .replace(/^`+(?:(?:jsonc?|toml|bash|sh|shell|console)\b)?|`+$/g, '')
    .trim()
    .replace(/^[$>] /, '');
  const { content, name } = parsePasted(text);
  const single = isServerEntry(content);
  const { name: ownName = name, ...entry } = content;
  const entries = single
    ? [{ name: typeof ownName === 'string' ? ownName : '', value: entry }]
    : namedEntries(content).filter(({ value }) => isObject(value));
  if (entries.length === 0) throw new HostError('invalid', t('The snippet has no server with a "command" or a "url".'));

  const inputs = content.inputs ?? (isObject(content.mcp) ? content.mcp.inputs : undefined);
  const servers = entries.map(({ name, value }) => {
    const { definition, ...server } = convertServer(name, value, { dialect: ANY_DIALECT, inputs, environment });
    if (!definition) throw new HostError('invalid', `${name && `${name}: `}${server.notes.join(' ')}`);
    return { ...server, name: name ? server.name : guessName(definition), definition };
  });
  return { servers, guessedName: !entries[0]?.name };
}

function parsePasted(text: string): { content: JsonObject; name?: string } {
  if (isAddress(text)) return { content: { url: text } };
  if (/^(?:localhost|127\.0\.0\.1):\d+(?:\/\S*)?$/.test(text)) return { content: { url: `http://${text}` } };
  if (/^[a-z]+:\/\/\S+$/i.test(text)) {
    throw new HostError('invalid', t('"url" must be an address that starts with https:// or http://.'));
  }
  const label = t('The snippet');
  const asContent = (value: unknown): { content: JsonObject } => ({ content: isObject(value) ? value : {} });
  if (/^\s*\[mcp_servers\b/m.test(text)) return asContent(parseToml(text, label));
  if (/^"[^"]+"\s*:/.test(text)) return asContent(parseJsonc(`{${text}\n}`, label));
  if (/^(?:[{[]|\/[/*])/.test(text)) return asContent(parseJsonc(text.replace(/,$/, ''), label));

  const { command, args, env } = splitCommandLine(text);
  if (args[0] === '--add-mcp') return asContent(parseJsonc(args[1] ?? '', label));
  if (args[0] === 'mcp' && args[1] === 'add-json')
    return { ...asContent(parseJsonc(args[3] ?? '', label)), name: args[2] };
  if (args[0] !== 'mcp' || args[1] !== 'add') return { content: { command, args, env } };
  const { name, entry } = readInstallCommand(args.slice(2));
  return { content: entry, name };
}

/** `npx -y @acme/server-files@1` gives `files`, and `https://mcp.acme.com/mcp` gives `acme`. */
function guessName({ url, command = '', args = [] }: Definition): string {
  if (url) {
    const labels = (URL.canParse(url) ? new URL(url).hostname : '').split('.');
    return /^[a-z]/.test(labels.at(-2) ?? '') ? labels.at(-2)! : 'local';
  }
  const words = [command, ...args].filter(
    (word, index, all) =>
      !/^-|=|\$\{|^\/c$/.test(word) &&
      !/^(?:-[evp]|--(?:env|volume|name|from|with|directory))$/.test(all[index - 1] ?? '') &&
      credentialsIn(word, all[index - 1]).length === 0,
  );
  const parts = words.map((word) => word.split(/[/\\]/).map((part) => part.replace(/^@|[@:].*$|\.[a-z]+$/g, '')));
  const program = parts.find((word) => !RUNNER.test(word.at(-1) ?? '')) ?? [];
  const names = program.map((part) =>
    part.replace(/(?<![a-z])(?:mcp|server)(?![a-z])/g, '').replace(/^[-_]+|[-_]+$/g, ''),
  );
  return names.findLast((name) => !/^(?:|\.+|index|main|dist|build|src)$/.test(name)) ?? 'server';
}
