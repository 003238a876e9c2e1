// Runs inside the extension host, so that all three clients share one process, one clock and one machine.
const { spawn } = require('node:child_process');
const { mkdirSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const v8 = require('node:v8');
const { runInNewContext } = require('node:vm');

/** The least that can speak to a server: write a line, read a line, parse it. */
async function rawPipe({ command, args }) {
  const child = spawn(command, args);
  let chunks = [];
  let answer;
  child.stdout.on('data', (chunk) => {
    chunks.push(chunk);
    if (chunk.at(-1) !== 10) return;
    answer(JSON.parse(Buffer.concat(chunks).toString()).result);
    chunks = [];
  });
  const request = (method, params) =>
    new Promise((resolve) => {
      answer = resolve;
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    });
  await request('initialize', { protocolVersion: '2025-11-25' });
  await request('tools/list');
  return { request, stop: () => child.kill() };
}

async function until(condition) {
  for (const deadline = Date.now() + 120_000; !(await condition()); await sleep(1)) {
    if (Date.now() > deadline) throw new Error(`Never held: ${String(condition)}`);
  }
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each client starts servers, given by name, and then calls their `sized` tool. `start` returns milliseconds. */
function clientsOf({ vscode, api, memory }) {
  const { executeCommand } = vscode.commands;
  const configure = (servers) => vscode.workspace.getConfiguration('mcpHost').update('servers', servers, true);
  const pipes = new Map();
  let builtInNames = [];
  const builtInId = (name) => `mcp.config.ws0.${name}`;
  const untilSearchable = async (servers) => {
    await Promise.all(Object.keys(servers).map((name) => api.start(name)));
    if ((await api.searchTools('returns that many bytes', 1))[0]?.tool !== 'sized') throw new Error('Not searchable');
  };
  const ours = {
    // Like the built-in client, it is timed once the editor has settled after the change of settings. A working
    // folder that does not exist yet keeps the servers from starting until then.
    async start(servers) {
      const cwd = join(vscode.workspace.workspaceFolders[0].uri.fsPath, '..', Object.keys(servers)[0]);
      await configure(Object.fromEntries(Object.entries(servers).map(([name, entry]) => [name, { ...entry, cwd }])));
      await sleep(1000);
      mkdirSync(cwd);
      return timed(() => untilSearchable(servers));
    },
    call: async (server, bytes) => (await api.callTool(server, 'sized', { bytes })).content[0].text,
    stop: () => configure({}),
  };
  const invoke = async (tool, input) => (await vscode.lm.invokeTool(tool, { input })).content[0].value;
  return {
    ours,
    fromSettings: {
      ...ours,
      async start(servers) {
        await configure(servers);
        await untilSearchable(servers);
        return performance.now() - memory.configuredAt;
      },
    },
    agentTool: {
      ...ours,
      call: (server, bytes) => invoke('mcpHost_callTool', { server, tool: 'sized', arguments: { bytes } }),
    },
    raw: {
      start: (servers) =>
        timed(() =>
          Promise.all(Object.entries(servers).map(async ([name, entry]) => pipes.set(name, await rawPipe(entry)))),
        ),
      call: async (server, bytes) =>
        (await pipes.get(server).request('tools/call', { name: 'sized', arguments: { bytes } })).content[0].text,
      stop: () => pipes.forEach((pipe) => pipe.stop()),
    },
    builtIn: {
      async start(servers) {
        builtInNames = Object.keys(servers);
        const folder = join(vscode.workspace.workspaceFolders[0].uri.fsPath, '.vscode');
        writeFileSync(join(folder, 'mcp.json'), JSON.stringify({ servers }));
        await executeCommand('setContext', 'vscode.chat.tools.global.autoApprove.testMode', true);
        await sleep(2500);
        return timed(async () => {
          await Promise.all(
            builtInNames.map((name) =>
              executeCommand('workbench.mcp.startServer', builtInId(name), { autoTrustChanges: true }),
            ),
          );
          await until(() =>
            builtInNames.every((name) => vscode.lm.tools.some((tool) => tool.name === `mcp_${name}_sized`)),
          );
        });
      },
      call: (server, bytes) => invoke(`mcp_${server}_sized`, { bytes }),
      stop: () => Promise.all(builtInNames.map((name) => executeCommand('workbench.mcp.stopServer', builtInId(name)))),
    },
  };
}

exports.start = async (context, client, servers) => {
  const clients = clientsOf(context);
  let longestBlock = 0;
  let last = performance.now();
  const probe = setInterval(() => {
    longestBlock = Math.max(longestBlock, performance.now() - last);
    last = performance.now();
  }, 1);
  const milliseconds = await clients[client].start(servers);
  // What a start sets off in the background counts as blocking too.
  await sleep(1000);
  clearInterval(probe);
  await clients[client].stop();
  await sleep(500);
  return { milliseconds, longestBlock };
};

exports.calls = async (context, client, servers, plan) => {
  const { start, call, stop } = clientsOf(context)[client];
  const [name] = Object.keys(servers);
  await start(servers);
  await sleep(500);
  const samples = [];
  for (const { bytes, count } of plan) {
    const times = [];
    for (let round = 0; round < count * 2; round++) {
      times.push(
        await timed(async () => {
          const text = await call(name, bytes);
          if (!text.includes('ordinary text') || (client !== 'agentTool' && text.length < bytes))
            throw new Error(`${client}: ${text.slice(0, 200)}`);
        }),
      );
    }
    // The first half warms up.
    samples.push(times.slice(count));
    await sleep(500);
  }
  await stop();
  return samples;
};

exports.heapMegabytes = () => {
  v8.setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed / 1e6;
};

exports.slashMenu = async ({ vscode }, least) => {
  const input = vscode.workspace.textDocuments.find((document) => document.getText() === '@mcp /');
  return timed(async () => {
    const { items } = await vscode.commands.executeCommand(
      'vscode.executeCompletionItemProvider',
      input.uri,
      new vscode.Position(0, 6),
      '/',
    );
    if (items.length < least) throw new Error(`Only ${items.length} completions`);
  });
};

exports.openResource = ({ vscode }, serverName, uri) =>
  timed(async () => {
    await vscode.commands.executeCommand('mcpHost.openResource', { serverName, uri });
    await until(() => vscode.window.activeTextEditor?.document.uri.path.includes(uri));
  });

exports.changeSettings = async ({ vscode, memory }, servers) => {
  let milliseconds;
  const listener = vscode.workspace.onDidChangeConfiguration(
    () => (milliseconds = performance.now() - memory.configuredAt),
  );
  await vscode.workspace.getConfiguration('mcpHost').update('servers', servers, true);
  await until(() => milliseconds !== undefined);
  listener.dispose();
  return milliseconds;
};

exports.fillRecord = async ({ api }, server, count) => {
  for (let call = 0; call < count; call++) await api.callTool(server, 'sized', { bytes: 1 });
};
