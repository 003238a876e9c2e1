import assert from 'node:assert/strict';
import { tmpdir } from 'node:os';
import { connect } from '../../../src/core/connection/connect';
import { configurable } from '../../servers/configurable';

export const RUN = { name: 'run', inputSchema: { type: 'object' } };

export const FORM = {
  method: 'elicitation/create',
  params: { message: 'Name?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } },
};

export function launchOf(entry) {
  return entry.url
    ? { kind: 'http', headers: {}, transport: 'auto', oauth: {}, ...entry }
    : { kind: 'stdio', args: [], cwd: tmpdir(), env: {}, framing: 'lines', ...entry };
}

/** Connects, and notes every event in `heard`. Change `clock.timeoutMs` to give later calls another deadline. */
export async function open(t, entry, { timeoutMs = 30_000, heard = hearing(), ...options } = {}) {
  const clock = { timeoutMs };
  const connection = await connect({
    launch: launchOf(entry),
    clientVersion: '1.2.3',
    timeoutMs: () => clock.timeoutMs,
    handlers: {},
    signal: new AbortController().signal,
    events: {
      listChanged: (list) => heard.changed.push(list),
      resourceUpdated: (uri) => heard.updated.push(uri),
      log: (level, text) => heard.log.push([level, text]),
      traffic: (direction, message) => heard.traffic.push([direction, message]),
      lost: (cause) => heard.lost.push(cause),
    },
    ...options,
  });
  t.after(() => connection.close());
  const run = (steps, callOptions = {}) => connection.sendToolCall(RUN, { steps }, callOptions);
  return { connection, heard, clock, run };
}

export function hearing() {
  return { changed: [], updated: [], log: [], traffic: [], lost: [] };
}

/** Connects to a configurable server that has the tool `run`. */
export async function serve(t, config = {}, { launch, ...options } = {}) {
  const opened = [];
  // Ahead of the server's own clean-up, which removes the files that it writes to.
  t.after(() => opened[0]?.connection.close());
  const server = await configurable(t, { tools: [RUN], ...config });
  opened.push(await open(t, { ...server.entry, ...launch }, options));
  return { server, ...opened[0] };
}

export function eliciting(elicit) {
  return { handlers: { elicitation: { capability: { form: {}, url: {} }, elicit } } };
}

export function textOf(result) {
  return result.content.map((block) => block.text).join('');
}

export async function failure(promise, code, pattern = /./) {
  const error = await promise.then(
    () => assert.fail('It succeeded.'),
    (error) => error,
  );
  assert.equal(error.name, 'HostError', error.stack);
  assert.equal(error.code, code, error.message);
  assert.match(error.message, pattern);
  return error;
}
