import { randomUUID } from 'node:crypto';
import { RELATED_TASK_META_KEY, type Task } from '@modelcontextprotocol/client';
import { untilAborted } from '../base/abort';
import { HostError, isCancellation, messageOf } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { MAX_SERVED_TASKS } from './limits';

const POLL_MS = 500;
const MAY_BE_TASKS = new Set(['sampling/createMessage', 'elicitation/create']);

interface ServerRequest {
  method: string;
  params?: JsonObject;
}

interface Served {
  state: Task;
  outcome: Promise<JsonObject>;
  stop: AbortController;
}

/** Lets a 2025-11-25 server send a request as a task, and come back for the answer. */
export class ServedTasks {
  private readonly tasks = new Map<unknown, Served>();

  /** `serve` must reject soon after `withdrawn` aborts. */
  constructor(private readonly serve: (request: ServerRequest, withdrawn: AbortSignal) => Promise<JsonObject>) {}

  /** Takes every request of the server. One that has nothing to do with tasks goes straight to `serve`. */
  async answer({ method, params: given = {} }: ServerRequest, withdrawn: AbortSignal): Promise<JsonObject> {
    const { task, ...params } = given;
    switch (method) {
      case 'tasks/get':
        return { ...this.find(params).state };
      case 'tasks/result': {
        const { state, outcome } = this.find(params);
        const result = await untilAborted(outcome, withdrawn);
        return { ...result, _meta: { [RELATED_TASK_META_KEY]: { taskId: state.taskId } } };
      }
      case 'tasks/cancel': {
        const { state, stop } = this.find(params);
        if (state.status !== 'working') throw new HostError('invalid', 'The task has already ended.');
        finish(state, 'cancelled');
        stop.abort();
        return { ...state };
      }
      default:
        if (isObject(task) && MAY_BE_TASKS.has(method)) return { task: this.start({ method, params }) };
        return this.serve({ method, params }, withdrawn);
    }
  }

  close(): void {
    for (const { stop } of this.tasks.values()) stop.abort();
    this.tasks.clear();
  }

  private start(request: ServerRequest): Task {
    if (this.tasks.size >= MAX_SERVED_TASKS) this.forgetOldestEnded();
    const taskId = randomUUID();
    const now = new Date().toISOString();
    const state: Task = {
      taskId,
      status: 'working',
      createdAt: now,
      lastUpdatedAt: now,
      ttl: null,
      pollInterval: POLL_MS,
    };
    const stop = new AbortController();
    const outcome = this.serve(request, stop.signal);
    outcome.then(
      () => finish(state, 'completed'),
      (error: unknown) => {
        const cancelled = isCancellation(error);
        finish(state, cancelled ? 'cancelled' : 'failed', messageOf(error));
      },
    );
    this.tasks.set(taskId, { state, outcome, stop });
    return { ...state };
  }

  private forgetOldestEnded(): void {
    const ended = [...this.tasks.values()].find(({ state }) => state.status !== 'working');
    if (!ended) throw new HostError('limit', `This client runs at most ${MAX_SERVED_TASKS} tasks at once.`);
    this.tasks.delete(ended.state.taskId);
  }

  private find({ taskId }: JsonObject): Served {
    const served = this.tasks.get(taskId);
    if (!served) throw new HostError('invalid', 'There is no such task.');
    return served;
  }
}

function finish(state: Task, status: Task['status'], statusMessage?: string): void {
  if (state.status !== 'working') return;
  Object.assign(state, { status, statusMessage, lastUpdatedAt: new Date().toISOString() });
}
