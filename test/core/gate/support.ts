import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { configurable } from '../../servers/configurable';
import { makeHost, until } from '../../support/host';

export const ADD = {
  name: 'add',
  description: 'Adds two numbers.',
  inputSchema: {
    type: 'object',
    properties: { a: { type: 'number' }, b: { type: 'number' } },
    required: ['a', 'b'],
    additionalProperties: false,
  },
};

/** An approver that holds each question until the test answers it, unless `always` is set. */
export function person(always) {
  const user = {
    always,
    asked: [],
    taken: 0,
    approve(question, signal) {
      return new Promise((answer) => {
        user.asked.push({ ...question, signal, answer: (choice, args) => answer({ choice, args }) });
        if (user.always) answer({ choice: user.always });
      });
    },
    async next() {
      const index = user.taken++;
      return until(() => user.asked[index], `question ${index + 1}`);
    },
  };
  return user;
}

/** A host with one recording server, named `s`. */
export async function setUp(t, { config = {}, entry = {}, always, ...settings } = {}) {
  let host;
  t.after(() => host.dispose());
  const server = await configurable(t, { tools: [ADD, { name: 'echo' }], ...config });
  const open = (ports, surroundings) => {
    const user = person(always);
    host = makeHost(t, {
      servers: { s: { ...server.entry, ...entry } },
      ...settings,
      surroundings,
      ports: { ...ports, approver: user },
    });
    const opened = host;
    return {
      ...opened,
      server,
      user,
      call: (tool, args = {}, more = {}) =>
        opened.gate.callTool({ server: 's', tool, args, caller: { origin: 'chat', chatId: 'one' }, ...more }),
      delivered: () => server.received('tools/call').map(({ params }) => params.arguments),
      async reopen() {
        await opened.dispose();
        return open(opened.ports, opened.surroundings);
      },
      /** The next process lists these. */
      async redefine(changes) {
        server.change(changes);
        await opened.servers.get('s').restart();
        await opened.changes.settled();
      },
    };
  };
  return open(settings.ports);
}

export function everythingUnder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')).join('\n');
}
