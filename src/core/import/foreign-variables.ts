import path from 'node:path';
import { isObject } from '../base/json';
import { t } from '../base/l10n';
import { replaceVariables } from '../config/variables';
import type { VariableKind } from './hosts';

const KINDS: [VariableKind, RegExp][] = [
  ['env', /^env:./],
  ['input', /^input:./],
  ['file', /^file:./],
  ['place', /^(?:userHome|\/|pathSeparator|workspaceFolder(?:Basename)?(?::.+)?)$/],
  ['braces', /^[A-Za-z_]\w*(?::-.*)?$/s],
];

export interface VariableContext {
  kinds: readonly VariableKind[];
  /** The file's `inputs`, as written. */
  inputs: unknown;
  environment: Readonly<Record<string, string | undefined>>;
  /** Names that the server is given in `env`, and so expands by itself. */
  ownNames: readonly string[];
  /** Collects the names of the secrets that conversion brings in. */
  asked: string[];
  note(message: string): void;
}

/** Rewrites another host's variables as ours. What that host passes on as text stays text. */
export function convertVariables(text: string, context: VariableContext): string {
  const braced = context.kinds.includes('dollar') ? withBraces(text, context) : text;
  const converted = replaceVariables(braced, (inside, typed) => {
    const kind = KINDS.find(([, pattern]) => pattern.test(inside))?.[0];
    if (inside.startsWith('secret:')) return typed;
    if (!kind || !context.kinds.includes(kind) || context.ownNames.includes(inside)) {
      context.note(t('{0} is passed to the server as it is.', typed));
      return typed.replaceAll('${', '$$${');
    }
    if (kind === 'input') return convertInput(inside.slice('input:'.length), typed, context);
    if (kind === 'file') return askedInstead(path.basename(inside.slice('file:'.length)), typed, context);
    return typed;
  });
  // A `${` that never closes is text in every host.
  return converted.replace(/(?<!\$)\$\{(?![^}]*\})/g, '$$${');
}

/** `pa$word` is more likely a password than a variable, unless such a variable exists. */
function withBraces(text: string, { environment }: VariableContext): string {
  return text.replace(/(\w?)\$([A-Za-z_]\w*)/g, (typed, before: string, name: string) =>
    typeof environment[name] === 'string' || (!before && /^[A-Z][A-Z\d_]+$/.test(name))
      ? `${before}\${${name}}`
      : typed,
  );
}

function convertInput(id: string, typed: string, context: VariableContext): string {
  const inputs: unknown[] = Array.isArray(context.inputs) ? context.inputs : [];
  const input = inputs.filter(isObject).find((candidate) => candidate.id === id) ?? {};
  if (typeof input.default === 'string' && input.default && !input.password) {
    context.note(t('{0} is replaced by its default.', typed));
    return input.default;
  }
  return (input.type ?? 'promptString') === 'promptString' ? asSecret(id, context) : askedInstead(id, typed, context);
}

function askedInstead(name: string, typed: string, context: VariableContext): string {
  context.note(t('{0} cannot be converted. Its value will be asked for once, and kept as a secret.', typed));
  return asSecret(name, context);
}

function asSecret(name: string, { asked }: VariableContext): string {
  asked.push(name);
  return `\${secret:${name}}`;
}
