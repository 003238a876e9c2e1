import type { CompleteRequestParams } from '@modelcontextprotocol/client';
import type { Server } from '../servers/types';
import { parseArguments, quoteValue } from './arguments';
import { matchPromptCommands, splitCommand, type PromptCommand } from './commands';

export interface Suggestions {
  kind: 'command' | 'argument' | 'value';
  /** How many characters before the cursor a suggestion replaces. */
  replaces: number;
  /** `continues` says that there is more to suggest after this item. */
  items: { label: string; insert: string; description?: string; continues: boolean }[];
}

/** Completes an argument of a prompt or a variable of a template. A server that offers none is not started for it. */
export function completerFor(
  server: Server,
  ref: CompleteRequestParams['ref'],
  name: string,
): ((value: string, others: Record<string, string>, signal: AbortSignal) => Promise<string[]>) | undefined {
  if (!server.catalog?.info.capabilities.completions) return undefined;
  return (value, others, signal) =>
    server.complete({ ref, argument: { name, value }, context: { arguments: others } }, { signal });
}

/** `text` is what the user has typed after the participant's name, up to the cursor. */
export async function suggest(
  commands: readonly PromptCommand[],
  text: string,
  signal: AbortSignal,
): Promise<Suggestions | undefined> {
  if (/^\/\S*$/.test(text)) {
    const items = commands.map(({ name, prompt }) => ({
      label: `/${name}`,
      insert: `/${name} `,
      description: prompt.description ?? prompt.title,
      continues: Boolean(prompt.arguments?.length),
    }));
    return { kind: 'command', replaces: text.length, items };
  }

  const typed = splitCommand(text);
  const [command, rival] = typed ? matchPromptCommands(commands, typed.name) : [];
  if (!typed || !command || rival) return undefined;
  const declared = command.prompt.arguments ?? [];
  const [, name, value = '', word = ''] = /(?:^|\s)(?:([^\s=]+)=("[^"]*|[^\s"]*)|([^\s="]*))$/.exec(typed.rest) ?? [];
  const current = name === undefined ? word : `${name}=${value}`;
  const before = parseArguments(typed.rest.slice(0, typed.rest.length - current.length), declared);
  // Once free text has begun, a menu would only get in the way of Enter.
  if (before.rest) return undefined;

  if (name === undefined) {
    const open = declared.filter(
      (argument) => !Object.hasOwn(before.values, argument.name) && argument.name.startsWith(word),
    );
    const items = open.map(({ name, description }) => ({
      label: `${name}=`,
      insert: `${name}=`,
      description,
      continues: Boolean(command.server.catalog?.info.capabilities.completions),
    }));
    return { kind: 'argument', replaces: word.length, items };
  }
  if (!declared.some((argument) => argument.name === name)) return undefined;
  const complete = completerFor(command.server, { type: 'ref/prompt', name: command.prompt.name }, name);
  const found = (await complete?.(value.replace(/^"/, ''), before.values, signal)) ?? [];
  const continues = declared.some((other) => other.name !== name && !Object.hasOwn(before.values, other.name));
  const items = found.map((label) => ({ label, insert: `${quoteValue(label)} `, continues }));
  return { kind: 'value', replaces: value.length, items };
}
