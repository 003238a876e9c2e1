import { setTimeout } from 'node:timers/promises';
import { HostError } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { OutcomeUnknown, RpcError, SessionExpired } from './errors';
import type { Exchange } from './exchange';

const POLL_MS = { least: 20, usual: 1000, most: 30_000 };

/** Returns the final result of a tool call, following the task if that is what the server answered with. */
export async function followTask(exchange: Exchange, answer: JsonObject): Promise<JsonObject> {
  const { session } = exchange;
  const legacy = session.info.era === 'legacy';
  const task = legacy ? answer.task : answer.resultType === 'task' && answer;
  if (!isObject(task) || typeof task.taskId !== 'string' || (legacy && answer.content)) return answer;
  const over = new AbortController();
  try {
    return await (legacy ? followLegacy : followModern)(exchange, task, over.signal);
  } catch (error) {
    if (exchange.call.signal.aborted || !(error instanceof RpcError))
      session.tell('tasks/cancel', { taskId: task.taskId });
    // The tool has been called, so nothing may suggest that it was not, or lead to a second call.
    const unreachable = error instanceof SessionExpired || (error instanceof HostError && error.code === 'unavailable');
    throw unreachable ? new OutcomeUnknown(error.message, error.diagnosis) : error;
  } finally {
    over.abort();
  }
}

/** `tasks/result` waits for the end and carries the server's questions. Polling only shows progress. */
function followLegacy(exchange: Exchange, task: JsonObject, over: AbortSignal): Promise<JsonObject> {
  const watch = async (): Promise<void> => {
    for await (const { status } of poll(exchange, task, over)) {
      if (status !== 'working' && status !== 'input_required') return;
    }
  };
  watch().catch(() => {});
  return exchange.session.request('tasks/result', { taskId: task.taskId }, exchange.call);
}

async function followModern(exchange: Exchange, task: JsonObject, over: AbortSignal): Promise<JsonObject> {
  const { session, call } = exchange;
  const asked = new Set<string>();
  const answer = async (requests: JsonObject): Promise<void> => {
    const inputResponses = await exchange.answerAll(requests, over);
    await session.request('tasks/update', { taskId: task.taskId, inputResponses }, call);
  };
  for await (const { status, result, error, inputRequests } of poll(exchange, task, over)) {
    if (status === 'completed' && isObject(result)) return result;
    if (status === 'failed' && error) throw RpcError.from(error);
    if (status === 'cancelled') break;
    const fresh = Object.entries(isObject(inputRequests) ? inputRequests : {}).filter(([key]) => !asked.has(key));
    for (const [key] of fresh) asked.add(key);
    // Polling goes on meanwhile, so that a form closes when its task ends.
    if (fresh.length > 0)
      answer(Object.fromEntries(fresh)).catch((cause: HostError) => over.aborted || call.abort(cause));
  }
  throw new HostError('serverError', t('The server ended the task without a result.'));
}

/** Yields each state of a task, up to the one in which it has ended. */
async function* poll({ session, call }: Exchange, first: JsonObject, over: AbortSignal): AsyncGenerator<JsonObject> {
  const signal = AbortSignal.any([over, call.signal]);
  let shown: unknown;
  for (let task = first, count = 0; ; count++) {
    if (typeof task.statusMessage === 'string' && task.statusMessage !== shown) {
      call.report({ progress: count, message: task.statusMessage });
      shown = task.statusMessage;
    }
    yield task;
    if (task.status === 'working' || task.status === 'input_required') {
      const wanted = Number(task.pollIntervalMs ?? task.pollInterval ?? POLL_MS.usual) || 0;
      const interval = Math.min(Math.max(wanted, POLL_MS.least), POLL_MS.most);
      await call.holding(() => setTimeout(interval, undefined, { signal }));
    } else if (task !== first) {
      return;
    }
    task = await session.request('tasks/get', { taskId: first.taskId }, call);
  }
}
