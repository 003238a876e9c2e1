import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

export class RpcFailure extends Error {
  constructor(error) {
    super(error.message);
    this.error = error;
  }
}

export const textResult = (text) => ({ content: [{ type: 'text', text }] });

const write = (stream, text) => new Promise((resolve) => stream.write(text, () => resolve()));
const notify = ({ send }, method, params) => void send({ jsonrpc: '2.0', method, params });
const announce = ({ world }, method, params) => world.peers.forEach((peer) => peer.announce(method, params));

// A step is `{ name: value }`, with `times` to repeat it. One that returns something ends the run with that result.
const STEPS = {
  result: (result) => result,
  text: (text) => textResult(text),
  bytes: (length) => textResult('x'.repeat(length)),
  environment: () => textResult(JSON.stringify({ env: process.env, cwd: process.cwd(), args: process.argv.slice(3) })),
  error(error) {
    throw new RpcFailure(error);
  },
  sleep: (milliseconds) => setTimeout(milliseconds),
  async waitForFile(path) {
    while (!existsSync(path)) await setTimeout(10);
  },
  hang: () => new Promise(() => setInterval(() => {}, 1000)),
  exit: (code) => process.exit(code),
  cut: (_, { cut }) => new Promise(() => cut()),
  stdout: (text, { id }) => write(process.stdout, text.replaceAll('$ID', JSON.stringify(id))),
  stderr: (text) => write(process.stderr, text),
  /** Ignores SIGTERM and the end of input. */
  stubborn(_, { world }) {
    world.stubborn = setInterval(() => {}, 1000);
    process.on('SIGTERM', () => {});
  },
  /** Starts a process that ignores SIGTERM, with these spawn options, and records its id. */
  child(options, { world }) {
    const child = spawn('sh', ['-c', 'trap "" TERM; exec sleep 120'], { stdio: 'ignore', ...options });
    world.record({ started: child.pid });
  },
  http: ({ status, headers, body = '' }, { response, id }) =>
    new Promise(() => response.writeHead(status, headers).end(body.replaceAll('$ID', JSON.stringify(id)))),
  progress: (params, context) =>
    context.task
      ? void (context.task.statusMessage = params.message)
      : notify(context, 'notifications/progress', { progressToken: context.params._meta?.progressToken, ...params }),
  log(params, context) {
    if (!context.modern || context.params._meta['io.modelcontextprotocol/logLevel']) {
      notify(context, 'notifications/message', params);
    }
  },
  /** Replaces settings, and announces the lists among them. */
  set(settings, context) {
    Object.assign(context.world.overrides, settings);
    for (const list of ['tools', 'prompts', 'resources']) if (list in settings) STEPS.changed(list, context);
  },
  changed: (list, context) => announce(context, `notifications/${list}/list_changed`),
  updated: (uri, context) => announce(context, 'notifications/resources/updated', { uri }),
  notify: ({ method, params }, context) => notify(context, method, params),
  dropListeners(_, { world }) {
    for (const { listeners } of world.peers) {
      for (const [id, { send }] of listeners) send({ jsonrpc: '2.0', id, result: { resultType: 'complete' } });
      listeners.clear();
    }
  },
  forgetSessions(_, { world }) {
    for (const { stream } of world.sessions.values()) stream?.destroy();
    world.sessions.clear();
  },
  /** Sends `{ method, params }` to the client, in the way of its era. The answers become the tool's result. */
  async ask(request, context) {
    const { answers, modern, params, task, peer, send } = context;
    const key = `question-${answers.length}`;
    if (!modern) return void answers.push(await peer.ask(request, task ? await task.resultStream : send));
    if (task) return void answers.push(await task.ask(key, request));
    const known = { ...JSON.parse(params.requestState ?? '{}'), ...params.inputResponses };
    if (known[key]) return void answers.push(known[key]);
    return { resultType: 'input_required', inputRequests: { [key]: request }, requestState: JSON.stringify(known) };
  },
  /** Asks about the task that the client made of the run's first question. */
  askAboutTask: (method, context) => STEPS.ask({ method, params: { taskId: context.answers[0].task.taskId } }, context),
  /** Runs these steps as a task. */
  task(steps, context) {
    if (!context.modern && !context.params.task) throw new RpcFailure({ code: -32601, message: 'A task is required' });
    const task = new Task(steps, context);
    return context.modern ? { ...task.state(), resultType: 'task' } : { task: task.state() };
  },
};

export async function runSteps(steps, outer) {
  const context = { ...outer, answers: [] };
  for (const { times = 1, ...step } of steps) {
    const [[name, value]] = Object.entries(step);
    for (let count = 0; count < times; count++) {
      const result = await STEPS[name](value, context);
      if (result) return { result, answers: context.answers };
    }
  }
  return { answers: context.answers };
}

class Task {
  status = 'working';
  createdAt = new Date().toISOString();
  resultStream = new Promise((resolve) => (this.openResultStream = resolve));

  constructor(steps, context) {
    this.taskId = `task-${context.world.tasks.size}`;
    context.world.tasks.set(this.taskId, this);
    this.done = runSteps(steps, { ...context, task: this }).then(
      ({ result, answers }) =>
        Object.assign(this, { status: 'completed', result: result ?? textResult(JSON.stringify(answers)) }),
      ({ error }) => Object.assign(this, { status: 'failed', error }),
    );
  }

  state() {
    const { taskId, status, statusMessage, createdAt } = this;
    const timing = {
      createdAt,
      lastUpdatedAt: createdAt,
      ttl: null,
      ttlMs: null,
      pollInterval: 20,
      pollIntervalMs: 20,
    };
    return { taskId, status, statusMessage, ...timing };
  }

  async ask(key, request) {
    Object.assign(this, { status: 'input_required', inputRequests: { [key]: request } });
    const responses = await new Promise((resolve) => (this.respond = resolve));
    Object.assign(this, { status: 'working', inputRequests: undefined });
    return responses[key];
  }

  async answer({ method, params, send }) {
    if (method === 'tasks/update') this.respond(params.inputResponses);
    if (method === 'tasks/cancel') this.status = 'cancelled';
    if (method !== 'tasks/result') {
      return { ...this.state(), result: this.result, error: this.error, inputRequests: this.inputRequests };
    }
    this.openResultStream(send);
    await this.done;
    if (this.error) throw new RpcFailure(this.error);
    return this.result;
  }
}
