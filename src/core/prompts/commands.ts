import type { Prompt } from '@modelcontextprotocol/client';
import type { Server } from '../servers/types';

const FIXED_COMMANDS = ['prompt', 'servers'];

export interface PromptCommand {
  /** What follows the slash. No two commands share it. */
  name: string;
  server: Server;
  prompt: Prompt;
}

function asWord(name: string): string {
  return name.replace(/[\s\p{C}]+/gu, '_');
}

export function listPromptCommands(servers: readonly Server[]): PromptCommand[] {
  const all = servers.flatMap((server) =>
    (server.catalog?.prompts ?? []).map((prompt) => ({ name: asWord(prompt.name), server, prompt })),
  );
  const uses = new Map(FIXED_COMMANDS.map((name) => [name, 1]));
  for (const { name } of all) uses.set(name, (uses.get(name) ?? 0) + 1);

  const taken = new Set<string>();
  return all.map((command) => {
    const wanted = uses.get(command.name) === 1 ? command.name : `${asWord(command.server.name)}.${command.name}`;
    let name = wanted;
    for (let suffix = 2; taken.has(name); suffix++) name = `${wanted}_${suffix}`;
    taken.add(name);
    return { ...command, name };
  });
}

/** More than one match means that the user left out a server name that is needed. */
export function matchPromptCommands(commands: readonly PromptCommand[], typed: string): PromptCommand[] {
  const listed = commands.find(({ name }) => name === typed);
  if (listed) return [listed];
  return commands.filter(({ server, prompt }) => {
    const [serverName, promptName] = [asWord(server.name), asWord(prompt.name)];
    return [promptName, `${serverName}.${promptName}`, `${serverName}/${promptName}`].includes(typed);
  });
}

export function splitCommand(text: string): { name: string; rest: string } | undefined {
  const [head, name] = /^\s*\/(\S+)\s*/.exec(text) ?? [];
  return head && name ? { name, rest: text.slice(head.length) } : undefined;
}
