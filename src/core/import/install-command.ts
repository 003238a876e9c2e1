import { HostError } from '../base/errors';
import type { JsonObject } from '../base/json';
import { t } from '../base/l10n';

const OPTIONS = new Map(
  Object.entries({
    '-t': 'type',
    '--transport': 'type',
    '-e': 'env',
    '--env': 'env',
    '-H': 'headers',
    '--header': 'headers',
    '--url': 'url',
    '-s': 'scope',
    '--scope': 'scope',
  }),
);

/** Reads the words after `claude mcp add`, or the same command of another host, which READMEs give as often as JSON. */
export function readInstallCommand(words: readonly string[]): { name: string; entry: JsonObject } {
  const rest = [...words];
  const positional: string[] = [];
  const entry: JsonObject = {};
  const maps = { env: [] as string[][], headers: [] as string[][] };
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [option = '', inline] = word.split(/=(.*)/s);
    const field = OPTIONS.get(option);
    // Options after a program's name are the program's.
    if (word === '--') positional.push(...rest.splice(0));
    else if (positional[1] && !isAddress(positional[1])) positional.push(word);
    else if (field === 'env') maps.env.push((inline ?? rest.shift() ?? '').split(/=(.*)/s));
    else if (field === 'headers') maps.headers.push((inline ?? rest.shift() ?? '').split(/:\s*(.*)/s));
    else if (field) entry[field] = inline ?? rest.shift();
    else if (/^[A-Z_][A-Z\d_]*=/.test(word)) maps.env.push([option, inline ?? '']);
    else if (!word.startsWith('-')) positional.push(word);
    else throw new HostError('invalid', t('The option {0} cannot be converted. Leave it out.', option));
  }
  const [name = '', target, ...args] = positional;
  const { scope: _scope, ...fields } = entry;
  const launch = target && (isAddress(target) ? { url: target } : { command: target, args });
  const [env, headers] = [maps.env, maps.headers].map((pairs) => Object.fromEntries(pairs) as JsonObject);
  return { name, entry: { ...launch, ...fields, env, headers } };
}

export function isAddress(text: string): boolean {
  return /^https?:\/\/\S+$/i.test(text);
}
