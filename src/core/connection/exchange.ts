import { setTimeout } from 'node:timers/promises';
import { untilAborted } from '../base/abort';
import { HostError } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import type { Call } from './calls';
import { isRpcError, URL_ELICITATION_REQUIRED } from './errors';
import { MAX_INPUT_ROUNDS } from './limits';
import { answerRequest } from './server-requests';
import type { Session } from './session';
import type { RequestHandlers } from './types';

/** The pause before asking again when a server wants no input, only another turn. */
const EMPTY_ROUND_MS = 250;

/** Takes one call through every round in which the server asks for input. */
export class Exchange {
  constructor(
    readonly session: Session,
    readonly call: Call,
    private readonly handlers: RequestHandlers,
  ) {}

  async run(method: string, params: JsonObject, headers?: Record<string, string>): Promise<JsonObject> {
    const { session, call } = this;
    let retry: JsonObject = {};
    let visited = false;
    for (let round = 0; round <= MAX_INPUT_ROUNDS; round++) {
      let result: JsonObject;
      try {
        result = await session.request(method, { ...params, ...retry }, call, headers);
      } catch (error) {
        if (!isRpcError(error, URL_ELICITATION_REQUIRED) || !this.handlers.elicitation) throw error;
        if (visited) throw unfinishedVisit();
        visited = await this.visit(error.data);
        if (!visited) throw error;
        continue;
      }
      if (result.resultType !== 'input_required') return result;
      const asks = isObject(result.inputRequests) && Object.keys(result.inputRequests).length > 0;
      if (!asks) await call.holding(() => setTimeout(EMPTY_ROUND_MS, undefined, { signal: call.signal }));
      retry = {
        ...(asks && { inputResponses: await this.answerAll(result.inputRequests as JsonObject) }),
        ...(typeof result.requestState === 'string' && { requestState: result.requestState }),
      };
    }
    throw new HostError('limit', t('The server asked for input more than the limit of {0} times.', MAX_INPUT_ROUNDS));
  }

  async answerAll(requests: JsonObject, withdrawn?: AbortSignal): Promise<JsonObject> {
    const answers: [string, JsonObject][] = [];
    for (const [key, request] of Object.entries(requests)) answers.push([key, await this.answer(request, withdrawn)]);
    return Object.fromEntries(answers);
  }

  private answer(request: unknown, withdrawn?: AbortSignal): Promise<JsonObject> {
    const { call } = this;
    const signal = withdrawn ? AbortSignal.any([call.signal, withdrawn]) : call.signal;
    const context = { signal, caller: call.options.caller };
    return call.holding(() => untilAborted(answerRequest(this.handlers, request, context), signal));
  }

  /** A legacy server refuses a request until the user has been to its pages. Returns false if it names none. */
  private async visit(data: unknown): Promise<boolean> {
    const pages = isObject(data) && Array.isArray(data.elicitations) ? data.elicitations.filter(isObject) : [];
    for (const { url, message } of pages) {
      // Without its id, the question stays open until the user says that they have finished.
      const { action } = await this.answer({ method: 'elicitation/create', params: { mode: 'url', url, message } });
      if (action !== 'accept') throw new HostError('denied', t('The page that the server requires was not visited.'));
    }
    return pages.length > 0;
  }
}

function unfinishedVisit(): HostError {
  return new HostError('serverError', t('The server still needs you to finish on its page.'), {
    nextStep: t('Finish there, then run the request again.'),
  });
}
