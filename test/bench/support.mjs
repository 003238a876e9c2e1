import { join } from 'node:path';
import { launchEditor, nodeServer, ROOT } from '../editor/harness/index.mjs';

let serverCount = 0;

/** Settings entries under names never used before, so that every start is a cold one. */
export function freshServers(count, catalog = {}) {
  const names = Array.from({ length: count }, () => `s${++serverCount}`);
  return Object.fromEntries(
    names.map((name) => [name, nodeServer('test/bench/server.mjs', JSON.stringify({ name, ...catalog }))]),
  );
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function medianOf(count, measure) {
  const values = [];
  while (values.length < count) values.push(await measure(values.length));
  return median(values);
}

export function figure(value) {
  return value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });
}

export function printRow(...cells) {
  console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
}

export function printHeading(...cells) {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => '---'));
}

/** `measure` gets an editor, and a way to call a function of `in-editor.cjs` inside it. */
export async function withEditor(measure) {
  const editor = await launchEditor(() => ({
    // The built-in client can miss a folder that is made after the window opens.
    folders: { project: { '.vscode/mcp.json': { servers: {} } } },
    settings: { 'mcpHost.approvals': [{ tool: '*/sized', action: 'allow' }], 'chat.tools.global.autoApprove': true },
  }));
  const inside = (name, ...args) =>
    editor.run((context, given) => context.require(given.path)[given.name](context, ...given.args), {
      path: join(ROOT, 'test/bench/in-editor.cjs'),
      name,
      args,
    });
  try {
    // The workbench keeps both cores busy for a while after it opens.
    await editor.page.waitForTimeout(8000);
    await measure(editor, inside);
  } finally {
    await editor.close();
  }
}
