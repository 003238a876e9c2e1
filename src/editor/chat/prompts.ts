import type { PromptMessage } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { cancelledError } from '../../core/base/abort';
import type { Caller } from '../../core/base/caller';
import { HostError } from '../../core/base/errors';
import { t } from '../../core/base/l10n';
import type { Redactor } from '../../core/base/redactor';
import { parseArguments, quoteValue } from '../../core/prompts/arguments';
import { matchPromptCommands, splitCommand, type PromptCommand } from '../../core/prompts/commands';
import { completerFor } from '../../core/prompts/completion';
import { tokenOf } from '../cancellation';
import type { EditorForms } from '../dialogs/forms';
import { plainLabel } from '../text';
import type { Answer } from './answer';

export interface PromptChoice {
  command: PromptCommand;
  /** The arguments and any text after them. */
  rest: string;
}

async function pick(commands: PromptCommand[], redactor: Redactor, signal: AbortSignal): Promise<PromptCommand> {
  if (commands.length === 0) throw new HostError('invalid', t('No server offers a prompt.'));
  const items = commands.map((command) => ({
    label: plainLabel(redactor.text(`/${command.name}`)),
    description: plainLabel(command.server.name),
    detail: plainLabel(redactor.text(command.prompt.description ?? '')),
    command,
  }));
  const options = {
    placeHolder: t('Choose a prompt'),
    matchOnDescription: true,
    matchOnDetail: true,
    ignoreFocusOut: true,
  };
  const picked = await vscode.window.showQuickPick(items, options, tokenOf(signal));
  if (!picked) throw cancelledError();
  return picked.command;
}

/** The prompt that a request asks for, or nothing when it is free text. */
export async function choosePrompt(
  request: vscode.ChatRequest,
  commands: PromptCommand[],
  redactor: Redactor,
  signal: AbortSignal,
): Promise<PromptChoice | undefined> {
  const picking = request.command === 'prompt';
  const typed = splitCommand(picking ? `/${request.prompt.trim().replace(/^\//, '')}` : request.prompt);
  const matches = typed ? matchPromptCommands(commands, typed.name) : [];
  const [first, second] = matches;
  if (typed && first) return { command: second ? await pick(matches, redactor, signal) : first, rest: typed.rest };
  if (picking) return { command: await pick(commands, redactor, signal), rest: request.prompt };

  // A message may well begin with a path, such as /etc/hosts.
  const [head, ...tail] = typed?.name.split('/') ?? [];
  const isPath = tail.length > 0 && !commands.some(({ server }) => server.name === head);
  if (!typed || isPath) return undefined;
  throw new HostError('invalid', t('No server offers the prompt /{0}.', typed.name), {
    nextStep: t('Send /prompt to choose from a list.'),
  });
}

export async function fetchPrompt(
  { command: { server, prompt }, rest: typed }: PromptChoice,
  { answer, forms, caller, signal }: { answer: Answer; forms: EditorForms; caller: Caller; signal: AbortSignal },
): Promise<{ messages: PromptMessage[]; text: string }> {
  const declared = prompt.arguments ?? [];
  const { values: given, rest, unknownName } = parseArguments(typed, declared);
  const title = `${server.name}/${prompt.name}`;
  if (unknownName) answer.warn(t('{0} has no argument "{1}", so that goes to the model as text.', title, unknownName));

  let values = given;
  const open = declared.filter(({ name }) => !Object.hasOwn(given, name));
  if (open.some(({ required }) => required)) {
    // Someone who typed no arguments has had no chance to give the optional ones.
    const wanted = open.filter(({ required }) => required || open.length === declared.length);
    const fields = wanted.map(({ name, description, required = false }) => {
      const complete = completerFor(server, { type: 'ref/prompt', name: prompt.name }, name);
      const withGiven: typeof complete =
        complete && ((text, others, abort) => complete(text, { ...given, ...others }, abort));
      return { name, description, required, complete: withGiven };
    });
    const asked = await forms.askValues(title, fields, signal);
    if (!asked) throw cancelledError();
    values = { ...given, ...asked };
  }

  const { messages } = await server.getPrompt(prompt.name, values, { signal, caller });
  const shown = Object.entries(values).map(([name, value]) => `${name}=${quoteValue(value)}`);
  answer.line('comment', [`**${answer.plain(title)}**`, answer.plain(shown.join(' '))].filter(Boolean).join(' · '));
  return { messages, text: rest };
}

/** With no model to send them to, the messages themselves are the result. */
export function writePromptMessages(answer: Answer, messages: readonly PromptMessage[]): void {
  for (const { role, content } of messages) {
    answer.line(role === 'user' ? 'account' : 'hubot', role === 'user' ? t('User') : t('Assistant'));
    if (content.type === 'text') answer.quote(content.text);
    else if (content.type === 'resource')
      answer.code('text' in content.resource ? content.resource.text : content.resource.uri);
    else answer.code(content.type === 'resource_link' ? content.uri : content.mimeType);
  }
}
