import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Agent } from '../../core/agent/agent';
import { awaitCatalogs } from '../../core/agent/ready';
import type { Turn } from '../../core/agent/types';
import { HostError, messageOf } from '../../core/base/errors';
import { t } from '../../core/base/l10n';
import type { Redactor } from '../../core/base/redactor';
import type { DefinitionChanges } from '../../core/gate/types';
import { listPromptCommands } from '../../core/prompts/commands';
import type { Ticks } from '../../core/resources/ticks';
import type { Servers } from '../../core/servers/types';
import { signalOf } from '../cancellation';
import type { EditorForms } from '../dialogs/forms';
import { isPlaceholder, toChatModel } from '../models/editor-model';
import { Answer } from './answer';
import { AttachmentReader } from './attachments';
import { MENTION } from './open-chat';
import { choosePrompt, fetchPrompt, writePromptMessages } from './prompts';
import { writeServers, writeUnavailable } from './server-status';

/** The editor stores this with each answer, and hands it back as history. */
interface Metadata {
  chatId?: string;
  turn?: Turn;
}

export interface ParticipantNeeds {
  servers: Servers;
  agent: Agent;
  changes: DefinitionChanges;
  ticks: Ticks;
  forms: EditorForms;
  redactor: Redactor;
}

export class Participant {
  constructor(private readonly needs: ParticipantNeeds) {}

  readonly handle: vscode.ChatRequestHandler = async (request, { history }, stream, token) => {
    const earlier = history.flatMap((turn) =>
      turn instanceof vscode.ChatResponseTurn ? [(turn.result.metadata ?? {}) as Metadata] : [],
    );
    const chatId = earlier.find((metadata) => metadata.chatId)?.chatId ?? randomUUID();
    const turns = earlier.flatMap(({ turn }) => (turn?.version === 1 ? [turn] : []));
    const answer = new Answer(stream, this.needs.redactor);
    try {
      const turn = await this.respond(request, answer, chatId, turns, signalOf(token));
      return { metadata: { chatId, turn } satisfies Metadata };
    } catch (error) {
      const { code, diagnosis } = error instanceof HostError ? error : ({} as Partial<HostError>);
      answer.line(
        code === 'cancelled' ? 'circle-slash' : 'error',
        answer.plain(`${messageOf(error)} ${diagnosis?.nextStep ?? ''}`, 1000),
      );
      return { metadata: { chatId } satisfies Metadata };
    }
  };

  private async respond(
    request: vscode.ChatRequest,
    answer: Answer,
    chatId: string,
    history: Turn[],
    signal: AbortSignal,
  ): Promise<Turn | undefined> {
    const { servers, agent, ticks, forms, redactor } = this.needs;
    if (request.command !== 'servers') await awaitCatalogs(servers, signal);
    await this.announceChanges(answer, signal);
    if (request.command === 'servers') {
      writeServers(answer, servers.all());
      return undefined;
    }
    writeUnavailable(answer, servers.all());

    const model = isPlaceholder(request.model) ? undefined : toChatModel(request.model);
    const choice = await choosePrompt(request, listPromptCommands(servers.all()), redactor, signal);
    const { messages, text } = choice
      ? await fetchPrompt(choice, { answer, forms, signal, caller: { origin: 'chat', chatId, model } })
      : { messages: [], text: request.prompt };
    if (!model) {
      writePromptMessages(answer, messages);
      answer.line(
        'info',
        t('There is no language model to answer this. Add one, then choose it in the model picker below.'),
      );
      answer.button(t('Add a Model'), 'mcpHost.addModel');
      return undefined;
    }

    const reader = new AttachmentReader(servers, answer, signal);
    const [pinned, attachments] = await Promise.all([reader.ticked(ticks), reader.attached(request.references)]);
    const settings = vscode.workspace.getConfiguration('mcpHost.chat');
    const maxRounds = Math.max(1, Number(settings.get('maxRounds')) || 1);
    const toolBudget = Math.max(0, Number(settings.get('toolBudget')) || 0);
    const result = await agent.run(
      { model, chatId, history, pinned, attachments, prompt: messages, text, maxRounds, toolBudget, signal },
      (event) => answer.event(event),
    );

    // A server that started during this answer may have listed something other than what was cached.
    await this.announceChanges(answer, signal);
    if (result.end === 'failed') answer.line('error', answer.plain(result.message, 1000));
    if (result.end === 'roundLimit') {
      answer.line(
        'debug-pause',
        t('The model has not finished, and has used its rounds of tool calls ({0}).', maxRounds),
      );
      answer.button(t('Continue'), 'workbench.action.chat.open', { query: `${MENTION} ${t('Continue')}` });
    }
    return result.turn;
  }

  private async announceChanges(answer: Answer, signal: AbortSignal): Promise<void> {
    await this.needs.changes.settled();
    if (!signal.aborted) answer.definitionsChanged(this.needs.changes.takeUnannounced());
  }
}
