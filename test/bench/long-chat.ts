// The host's own share of a turn, as the conversation grows. The model answers at once.
import { fixture, makeHost } from '../support/host';

const cleanUps = [];
const server = fixture('../bench/server.mjs', JSON.stringify({ name: 'bench', tools: 500 }));
const host = makeHost({ after: (cleanUp) => cleanUps.push(cleanUp) }, { servers: { bench: server } });
const model = {
  id: 'instant',
  name: 'instant',
  maxInputTokens: 128_000,
  acceptsImages: false,
  async *send({ messages }) {
    const hasResult = messages.at(-1).parts.some(({ type }) => type === 'toolResult');
    yield hasResult
      ? { type: 'text', text: 'That is what it returned.' }
      : { type: 'toolCall', id: 'call', name: 'bench_sized', input: { bytes: 2000 } };
  },
};

async function main() {
  await host.api.start('bench');
  const request = { model, chatId: 'chat', pinned: [], attachments: [], prompt: [], maxRounds: 5, toolBudget: 8000 };
  const run = (history) =>
    host.agent.run({ ...request, history, text: 'Return some bytes.', signal: new AbortController().signal }, () => {});
  const { turn } = await run([]);
  if (!JSON.stringify(turn).includes('ordinary text')) throw new Error('The call did not run.');
  console.log('\n| A turn with one call, among 500 tools | Median ms |\n| --- | --- |');
  for (const turns of [100, 1000]) {
    const times = [];
    for (let round = 0; round < 9; round++) {
      // The editor hands back a new copy of the history with every request.
      const history = Array.from({ length: turns }, () => structuredClone(turn));
      const start = performance.now();
      await run(history);
      times.push(performance.now() - start);
    }
    console.log(`| After ${turns} turns | ${times.sort((a, b) => a - b)[4].toFixed(1)} |`);
  }
  for (const cleanUp of cleanUps) await cleanUp();
}

void main();
