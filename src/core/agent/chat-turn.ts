import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { untilAborted } from '../base/abort';
import type { Message, ModelRequest, Part, ToolCallPart } from '../base/chat-model';
import { messageOf } from '../base/errors';
import { isObject } from '../base/json';
import { t } from '../base/l10n';
import { Actions, type AgentPorts } from './actions';
import { budgetFor, type Budget } from './budget';
import { ChatTools } from './chat-tools';
import { Excerpts } from './excerpts';
import type { Inventory } from './inventory';
import { mentionsKeptText, type KeptTexts } from './kept-texts';
import { callsOf, contentOf, messageTokens, redactMessages, textPart, withoutImages, type Content } from './messages';
import { definitionTokens } from './offered-tool';
import { openingMessages } from './opening';
import { LIST_RESOURCES, READ_RESOURCE } from './own-tools';
import { preamble } from './preamble';
import { awaitCatalogs } from './ready';
import { Reply } from './reply';
import { hasResources } from './resource-list';
import { ToolSelection } from './selection';
import { compactForStorage } from './stored-turn';
import type { AgentEvent, AgentRequest, AgentResult, Turn } from './types';
import { Exchange, fitWindow } from './window';

/** After Stop, the gate gets this long to say how each call ended. */
const STOP_GRACE_MS = 100;
const RELIST_MS = 5000;
const LEAST_RESULT_TOKENS = 250;
const STOPPED = 'The user stopped this call. It may or may not have taken effect.';

/** One request of the user, from the first model call to the last. */
export class ChatTurn {
  private readonly budget: Budget;
  private readonly excerpts: Excerpts;
  private readonly selection: ToolSelection;
  private readonly tools: ChatTools;
  private readonly history: readonly Turn[];
  private readonly earlier: readonly Exchange[];
  private opening = { pinned: [] as Message[], own: [] as Message[] };
  private readonly rounds: Message[][] = [];
  private linkedToResources = false;
  private ended = false;

  constructor(
    private readonly ports: AgentPorts,
    { inventory, kept }: { inventory: Inventory; kept: KeptTexts },
    private readonly request: AgentRequest,
    private readonly listener: (event: AgentEvent) => void,
  ) {
    this.history = request.history.filter((turn) => turn.version === 1);
    this.earlier = this.history.map(
      (turn) => new Exchange(() => this.visible(redactMessages(turn.messages, ports.redactor))),
    );
    this.budget = budgetFor(request.model.maxInputTokens, request.toolBudget);
    this.excerpts = new Excerpts(kept, READ_RESOURCE.name);
    this.selection = new ToolSelection(inventory, ports.redactor, {
      query: queryOf(request),
      usedBefore: newestFirst(this.history.flatMap((turn) => turn.usedTools)),
      budget: this.budget,
    });
    this.tools = new ChatTools(inventory, this.selection, new Actions(ports, this.excerpts));
  }

  async run(): Promise<AgentResult> {
    try {
      const end = await this.loop();
      return { end, turn: this.finish() };
    } catch (error) {
      if (this.request.signal.aborted) return { end: 'cancelled', turn: this.finish() };
      return { end: 'failed', message: this.ports.redactor.text(messageOf(error)), turn: this.finish() };
    }
  }

  private readonly emit = (event: AgentEvent): void => {
    if (this.ended) return;
    if (event.type === 'callEnded' && 'result' in event.outcome) {
      this.linkedToResources ||= event.outcome.result.content.some((block) => block.type === 'resource_link');
    }
    this.listener(event);
  };

  private async loop(): Promise<'answered' | 'roundLimit'> {
    const { request, excerpts } = this;
    const { redactor, servers } = this.ports;
    const notify = (text: string): void => this.emit({ type: 'notice', text });
    this.opening = openingMessages(request, this.budget.attachments, { excerpts, redactor, notify });
    const usedIds = new Set(callsOf(this.history.flatMap((turn) => turn.messages)).map(({ id }) => id));
    // Each parallel call listens for Stop.
    setMaxListeners(0, request.signal);
    await awaitCatalogs(servers, request.signal);

    for (let round = 0; round < request.maxRounds; round++) {
      request.signal.throwIfAborted();
      const modelRequest = await untilAborted(this.nextRequest(), request.signal);
      const reply = new Reply(usedIds);
      try {
        await reply.read(request.model, modelRequest, request.signal, (text) => this.emit({ type: 'text', text }));
      } catch (error) {
        this.record(reply.text, [], []);
        throw error;
      }
      this.record(reply.text, reply.calls, await this.answerAll(reply.calls));
      if (reply.calls.length === 0) {
        if (!reply.text.trim()) notify(t('The model ended its turn without an answer.'));
        return 'answered';
      }
      await this.awaitAnnouncedLists();
    }
    return 'roundLimit';
  }

  private async nextRequest(): Promise<ModelRequest> {
    const { budget, excerpts } = this;
    const offer = await this.selection.offer();
    const first = preamble(offer, excerpts, this.ports.redactor);
    const listing = this.ports.servers.all().some(hasResources) ? [LIST_RESOURCES] : [];
    const room = budget.request - messageTokens(first) - definitionTokens([...offer.tools, ...listing, READ_RESOURCE]);

    const conversation = {
      earlier: this.earlier,
      opening: this.visible([...this.opening.pinned, ...this.opening.own]),
      rounds: this.rounds.map((round) => new Exchange(() => this.visible(round))),
    };
    const messages = [...first, ...fitWindow(conversation, room, excerpts)];
    if (
      this.rounds.length === 0 &&
      !isDeepStrictEqual(messages.slice(-conversation.opening.length), conversation.opening)
    ) {
      this.emit({ type: 'notice', text: t('Your request is too long for this model, which got part of it.') });
    }
    const canRead =
      listing.length > 0 ||
      this.linkedToResources ||
      contentOf(messages).some((item) => item.type === 'text' && mentionsKeptText(item.text));
    return { messages, tools: [...offer.tools, ...listing, ...(canRead ? [READ_RESOURCE] : [])] };
  }

  private visible(messages: Message[]): Message[] {
    return this.request.model.acceptsImages ? messages : withoutImages(messages);
  }

  private async answerAll(calls: ToolCallPart[]): Promise<Content[]> {
    const { chatId, model, signal } = this.request;
    const tokens = Math.max(Math.min(this.budget.oneResult, this.budget.results / calls.length), LEAST_RESULT_TOKENS);
    const context = { caller: { origin: 'chat' as const, chatId, model }, signal, emit: this.emit, tokens };
    const answers = calls.map((): Content => [textPart(STOPPED)]);
    const all = Promise.all(calls.map(async (call, at) => (answers[at] = await this.tools.answer(call, context))));
    await untilAborted(all, signal).catch(() => Promise.race([all, delay(STOP_GRACE_MS)]));
    return [...answers];
  }

  /** A call may add a tool, and the next request should have it. */
  private async awaitAnnouncedLists(): Promise<void> {
    const called = new Set(this.tools.used.map(({ server }) => server));
    const settled = Promise.allSettled([...called].map(async (name) => this.ports.servers.find(name)?.settled()));
    await untilAborted(Promise.race([settled, delay(RELIST_MS, undefined, { ref: false })]), this.request.signal);
  }

  private record(text: string, calls: ToolCallPart[], answers: Content[]): void {
    const said: Part[] = [
      ...(text.trim() ? [textPart(text)] : []),
      ...calls.map((call) => ({ ...call, input: isObject(call.input) ? call.input : {} })),
    ];
    if (said.length === 0) return;
    const round = redactMessages([{ role: 'assistant', parts: said }], this.ports.redactor);
    const results = calls.map((call, at): Part => ({ type: 'toolResult', callId: call.id, content: answers[at]! }));
    this.rounds.push(results.length > 0 ? [...round, { role: 'user', parts: results }] : round);
  }

  private finish(): Turn {
    this.ended = true;
    const messages = redactMessages([...this.opening.own, ...this.rounds.flat()], this.ports.redactor);
    return { version: 1, messages: compactForStorage(messages, this.excerpts), usedTools: this.tools.used };
  }
}

/** Each tool once. A server's name has no slash. */
function newestFirst(used: Turn['usedTools']): Turn['usedTools'] {
  return [...new Map(used.toReversed().map((name) => [`${name.server}/${name.tool}`, name])).values()];
}

function queryOf({ text, prompt }: AgentRequest): string {
  return [text, ...prompt.map(({ content }) => (content.type === 'text' ? content.text : ''))].join('\n');
}
