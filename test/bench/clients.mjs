import { figure, freshServers, median, printHeading, printRow, withEditor } from './support.mjs';

const CALLS = [
  { work: 'A small call', bytes: 1, count: 2000, slowCount: 100 },
  { work: 'A 1 MB result', bytes: 1e6, count: 20, slowCount: 5 },
  { work: 'A 10 MB result', bytes: 1e7, count: 9, slowCount: 3 },
];
const STARTS = [
  { work: 'Start 10 servers', count: 10, tools: 10, builtInRounds: 3 },
  { work: 'Start one with 500 tools, until searchable', count: 1, tools: 500, builtInRounds: 3 },
  // It comes last and runs once, because it leaves the window slow.
  { work: 'Start one with 5,000 tools, until searchable', count: 1, tools: 5000, builtInRounds: 1 },
];

function printComparison(work, { ours, builtIn, raw }) {
  printRow(work, ours, builtIn, raw, `${figure(builtIn / ours)}x`, `${(ours / raw).toFixed(2)}x`);
}

/** MCP Host beside the editor's own client and a raw pipe. */
export function compareClients() {
  return withEditor(async (_editor, inside) => {
    const calls = {};
    for (const client of ['raw', 'ours', 'agentTool', 'builtIn']) {
      const isSlow = client === 'builtIn' || client === 'agentTool';
      const plan = CALLS.map(({ bytes, count, slowCount }) => ({ bytes, count: isSlow ? slowCount : count }));
      calls[client] = (await inside('calls', client, freshServers(1), plan)).map(median);
    }
    printHeading('Median ms', 'MCP Host', 'Built-in', 'Raw pipe', 'Speed against built-in', 'Time against raw pipe');
    for (const [index, { work }] of CALLS.entries()) {
      const others = { builtIn: calls.builtIn[index], raw: calls.raw[index] };
      printComparison(work, { ...others, ours: calls.ours[index] });
      printComparison(`${work}, through \`mcpHost_callTool\``, { ...others, ours: calls.agentTool[index] });
    }

    const blocks = [];
    for (const { work, count, tools, builtInRounds } of STARTS) {
      const runs = { raw: [], ours: [], fromSettings: [], builtIn: [] };
      const order = [...Array(7).fill(['raw', 'ours', 'fromSettings']).flat(), ...Array(builtInRounds).fill('builtIn')];
      for (const client of order) runs[client].push(await inside('start', client, freshServers(count, { tools })));
      const medians = Object.entries(runs).map(([client, all]) => [client, median(all.map((run) => run.milliseconds))]);
      const times = Object.fromEntries(medians);
      printComparison(work, times);
      printComparison(`${work}, from saving the settings`, { ...times, ours: times.fromSettings });
      blocks.push([work, Math.max(...[...runs.ours, ...runs.fromSettings].map((run) => run.longestBlock))]);
    }
    printHeading('Longest block of the extension host, worst of 14', 'ms');
    for (const row of blocks) printRow(...row);
  });
}
