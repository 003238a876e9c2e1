import { randomUUID } from 'node:crypto';
import { offeredTool } from '../../src/core/agent/offered-tool';
import { oneLine } from '../../src/core/base/text';
import { makeHost } from '../support/host';

const MAX_ROUNDS = 4;
const TOOL_BUDGET = 8000;

/** Runs each task in a new chat, through the whole core, and yields its verdict. `scope.after` ends the host. */
export async function* runSuite(scope, { servers, tasks }, model) {
  const chatsWithACall = new Set();
  const ports = {
    approver: {
      async approve({ kind, caller }) {
        if (kind === 'tool' && chatsWithACall.has(caller.chatId)) return { choice: 'deny' };
        if (kind === 'tool') chatsWithACall.add(caller.chatId);
        return { choice: 'once' };
      },
    },
    forms: { fill: async () => ({ action: 'decline' }) },
    models: { list: async () => [model] },
  };
  const host = makeHost(scope, { servers, ports });
  for (const name of Object.keys(servers)) await host.api.start(name);
  for (const task of tasks) yield await runTask(host, task, model);
}

/** A task ends at its first valid call, the only one that is allowed to run, and is judged on that call. */
async function runTask(host, { text, rightTools, accepts = () => true }, model) {
  const rightNames = host.servers
    .all()
    .flatMap(({ name, catalog }) =>
      catalog.tools
        .filter((tool) => rightTools.includes(`${name}/${tool.name}`))
        .map((tool) => offeredTool(name, tool).name),
    );
  const verdict = { text, right: false, alone: false, offered: false, searched: false, attempted: false, outcome: '' };
  let callsInReply = 0;
  const watched = {
    ...model,
    async *send(request, signal) {
      if (request.tools.length > 0) callsInReply = 0;
      verdict.offered ||= request.tools.some(({ name }) => rightNames.includes(name));
      for await (const part of model.send({ ...request, temperature: 0 }, signal)) {
        verdict.attempted ||= part.type === 'toolCall';
        if (part.type === 'toolCall') callsInReply++;
        yield part;
      }
    },
  };
  const stop = new AbortController();
  let said = '';
  let call;
  const request = { model: watched, chatId: randomUUID(), text, history: [], pinned: [], attachments: [], prompt: [] };
  const limits = { maxRounds: MAX_ROUNDS, toolBudget: TOOL_BUDGET, signal: stop.signal };
  const result = await host.agent.run({ ...request, ...limits }, (event) => {
    if (event.type === 'text') said += event.text;
    if (event.type === 'searched') verdict.searched = true;
    if (event.type !== 'callEnded' || !('result' in event.outcome)) return;
    call ??= event.outcome;
    stop.abort();
  });
  if (!call) return { ...verdict, outcome: `no call (${result.message ?? result.end}): ${oneLine(said, 80)}` };
  const tool = `${call.server}/${call.subject}`;
  const right = rightTools.includes(tool) && accepts(call.args);
  return {
    ...verdict,
    right,
    alone: right && callsInReply === 1,
    outcome: `${tool} ${oneLine(JSON.stringify(call.args), 80)}`,
  };
}
