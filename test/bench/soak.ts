// node --expose-gc --import tsx test/bench/soak.ts
import { setTimeout as sleep } from 'node:timers/promises';
import { configurable, isAlive } from '../servers/configurable';
import { makeHost } from '../support/host';

const CALLS = 20_000;
const SERVERS = 10;
const IN_FLIGHT = 20;
const KILL_EVERY = 300;
const HEAP_EVERY = 2500;
// By then the traces have reached their bounds.
const WARM_AFTER = 12_500;
const MAX_GROWTH_MB = 3;
const PATIENCE_MS = 30_000;

function heapMb() {
  globalThis.gc();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

async function soak(t) {
  t.after(() => host.dispose());
  const fixtures = await Promise.all(
    Array.from({ length: SERVERS }, (_, n) =>
      configurable(t, { era: n % 2 ? 'modern' : 'legacy', tools: [{ name: 'echo' }] }),
    ),
  );
  const host = makeHost(t, {
    servers: Object.fromEntries(fixtures.map(({ entry }, n) => [`s${n}`, entry])),
    approvals: [{ tool: '*/echo', action: 'allow' }],
  });
  await Promise.all(host.servers.all().map((server) => server.start()));

  const statuses = {};
  const heap = new Map();
  const succeeded = new Uint8Array(CALLS);
  let next = 0;
  let settled = 0;
  let kills = 0;
  let misrouted = 0;
  async function callUntilDone() {
    while (next < CALLS) {
      const n = next++;
      const pending = host.gate.callTool({
        server: `s${n % SERVERS}`,
        tool: 'echo',
        args: { n },
        caller: { origin: 'api' },
      });
      if (n > 0 && n % KILL_EVERY === 0) {
        const pid = fixtures[kills++ % SERVERS].pids().at(-1);
        if (isAlive(pid)) process.kill(pid, 'SIGKILL');
      }
      const { status, result } = await pending;
      statuses[status] = (statuses[status] ?? 0) + 1;
      if (status === 'done') succeeded[n] = 1;
      if (status === 'done' && JSON.parse(result.content[0].text).n !== n) misrouted++;
      if (++settled % HEAP_EVERY === 0) heap.set(settled, heapMb());
    }
  }
  async function untilStuck() {
    for (let seen; seen !== settled; await sleep(PATIENCE_MS, undefined, { ref: false })) seen = settled;
  }
  const start = performance.now();
  await Promise.race([Promise.all(Array.from({ length: IN_FLIGHT }, callUntilDone)), untilStuck()]);
  const seconds = (performance.now() - start) / 1000;
  const unsettled = CALLS - settled;
  await host.dispose();

  const runs = new Uint8Array(CALLS);
  for (const fixture of fixtures) for (const { params } of fixture.received('tools/call')) runs[params.arguments.n]++;
  const growth = heap.get(CALLS) - heap.get(WARM_AFTER);
  const faults = {
    unsettled,
    'run twice': runs.filter((count) => count > 1).length,
    'done but never run': succeeded.filter((done, n) => done && runs[n] === 0).length,
    'answered wrongly': misrouted,
    'failed beyond the calls in flight at a kill': Math.max(0, settled - (statuses.done ?? 0) - kills * IN_FLIGHT),
    'stray processes': fixtures.flatMap((fixture) => fixture.pids()).filter(isAlive).length,
  };
  console.log(`${CALLS} calls across ${SERVERS} servers, ${kills} kills, ${seconds.toFixed(1)} s`);
  console.log(`outcomes: ${JSON.stringify(statuses)}`);
  for (const [fault, count] of Object.entries(faults)) console.log(`${fault}: ${count}`);
  console.log(`heap every ${HEAP_EVERY} calls, MB: ${[...heap.values()].map((size) => size.toFixed(1)).join(' ')}`);
  console.log(`heap growth after ${WARM_AFTER} calls: ${growth.toFixed(1)} MB (at most ${MAX_GROWTH_MB})`);
  return Object.values(faults).every((count) => count === 0) && growth <= MAX_GROWTH_MB;
}

const cleanUps = [];
soak({ after: (cleanUp) => cleanUps.push(cleanUp) })
  .then((passed) => (process.exitCode = passed ? 0 : 1))
  .finally(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });
