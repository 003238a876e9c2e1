import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Agent } from '../../core/agent/agent';
import { awaitCatalogs } from '../../core/agent/ready';
import type { AgentRequest, AgentResult, Turn } from '../../core/agent/types';
import { explanationOf, HostError, isCancellation } from '../../core/base/errors';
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
import { offerRemedies, writeServers, writeUnavailable } from './server-status';

/** The editor stores this with each answer, and hands it back as history. */
interface Metadata {
  chatId?: string;
  turn?: Turn;
}

type Conversation = Pick<AgentRequest, 'chatId' | 'history' | 'signal'>;

export interface ParticipantNeeds {
  servers: Servers;
  agent: Agent;
  changes: DefinitionChanges;
  ticks: Ticks;
  forms: EditorForms;
  redactor: Redactor;
}

function conversationOf({ history }: vscode.ChatContext, token: vscode.CancellationToken): Conversation {
  const earlier = history.flatMap((turn) =>
    turn instanceof vscode.ChatResponseTurn ? [(turn.result.metadata ?? {}) as Metadata] : [],
  );
  return {
    chatId: earlier.find(({ chatId }) => chatId)?.chatId ?? randomUUID(),
    history: earlier.flatMap(({ turn }) => (turn?.version === 1 ? [turn] : [])),
    signal: signalOf(token),
  };
}

function limits(): Pick<AgentRequest, 'maxRounds' | 'toolBudget'> {
  const settings = vscode.workspace.getConfiguration('mcpHost.chat');
  const read = (key: string, least: number): number => {
    const value = Number(settings.get(key));
    if (value >= least) return value;
    throw new HostError('invalid', t('The setting {0} must be a number, {1} or more.', `mcpHost.chat.${key}`, least));
  };
  return { maxRounds: read('maxRounds', 1), toolBudget: read('toolBudget', 0) };
}

export class Participant {
  constructor(private readonly needs: ParticipantNeeds) {}

  readonly handle: vscode.ChatRequestHandler = async (request, context, stream, token) => {
    const { servers, redactor } = this.needs;
    const conversation = conversationOf(context, token);
    const answer = new Answer(stream, redactor);
    let result: AgentResult | undefined;
    try {
      await this.announceChanges(answer, conversation.signal);
      if (request.command === 'servers') writeServers(answer, servers.all());
      else result = await this.respond(request, answer, conversation);
    } catch (error) {
      answer.line(isCancellation(error) ? 'circle-slash' : 'error', answer.plain(explanationOf(error), 1000));
    }

    // A server that started during this answer may have listed something other than what was cached.
    await this.announceChanges(answer, conversation.signal);
    if (result?.end === 'failed') answer.line('error', answer.plain(result.message, 1000));
    if (result?.end === 'roundLimit') {
      answer.line('debug-pause', t('The model has used its rounds of tool calls, and has not finished.'));
      answer.offer(t('Continue'), 'workbench.action.chat.open', { query: `${MENTION} ${t('Continue')}` });
    }
    if (request.command !== 'servers') writeUnavailable(answer, servers.all());
    offerRemedies(answer, servers.all());
    answer.finish();
    return { metadata: { chatId: conversation.chatId, turn: result?.turn } satisfies Metadata };
  };

  private async respond(
    request: vscode.ChatRequest,
    answer: Answer,
    conversation: Conversation,
  ): Promise<AgentResult | undefined> {
    const { servers, agent, ticks, forms, redactor } = this.needs;
    const { chatId, signal } = conversation;
    await awaitCatalogs(servers, signal);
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
      answer.offer(t('Add a Model'), 'mcpHost.addModel');
      return undefined;
    }

    const reader = new AttachmentReader(servers, answer, signal);
    const [pinned, attachments] = await Promise.all([reader.ticked(ticks), reader.attached(request.references)]);
    return agent.run({ ...conversation, ...limits(), model, pinned, attachments, prompt: messages, text }, (event) =>
      answer.event(event),
    );
  }

  private async announceChanges(answer: Answer, signal: AbortSignal): Promise<void> {
    await this.needs.changes.settled();
    if (!signal.aborted) answer.definitionsChanged(this.needs.changes.takeUnannounced());
  }
}
