import { freshServers, median, medianOf, printHeading, printRow, withEditor } from './support.mjs';

/** Clicks in the page itself, and times until a row with that label is in the view. */
async function timeClick(editor, target, view, label) {
  const scope = { view, label };
  await target.waitFor();
  await editor.page.waitForTimeout(500);
  return target.evaluate(
    (element, { view, label }) =>
      new Promise((resolve) => {
        const start = performance.now();
        const observer = new MutationObserver(() => {
          const pane = [...document.querySelectorAll('.sidebar .pane')].find(
            (each) => each.querySelector('h3')?.textContent === view,
          );
          if (![...(pane?.querySelectorAll('.label-name') ?? [])].some((name) => name.textContent === label)) return;
          observer.disconnect();
          resolve(performance.now() - start);
        });
        observer.observe(document.body, { childList: true, subtree: true });
        element.click();
      }),
    scope,
  );
}

async function useServers(editor, servers) {
  await editor.setSetting('mcpHost.servers', servers);
  await editor.run(({ api }, names) => Promise.all(names.map((name) => api.start(name))), Object.keys(servers));
  await editor.page.waitForTimeout(1500);
  return Object.keys(servers)[0];
}

async function slashMenu(editor, inside, least) {
  await editor.newChat();
  await editor.typeInChat('@mcp /');
  await editor.page.waitForTimeout(1000);
  return inside('slashMenu', least);
}

const viewsIcon = (editor) => editor.page.locator('.activitybar [aria-label^="MCP Host"]').first();

async function reopenOnExplorer(editor) {
  await editor.run(({ vscode }) => vscode.commands.executeCommand('workbench.view.explorer'));
  await editor.reload(8000);
}

async function reopenedWindow(editor, inside) {
  const first = await useServers(editor, freshServers(20, { tools: 25, prompts: 3, resources: 20 }));
  const rounds = [];
  while (rounds.length < 5) {
    await reopenOnExplorer(editor);
    const trees = await timeClick(editor, viewsIcon(editor), 'Servers', first);
    const menu = await slashMenu(editor, inside, 60);
    await editor.command('workbench.action.showRuntimeExtensions');
    const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'MCP Host' });
    const activation = parseInt((await row.locator('.activation-time').innerText()).replace(/^\D+/, ''));
    await editor.command('workbench.action.closeAllEditors');
    rounds.push({
      'load and activate': activation,
      'open the side bar and draw the trees': trees,
      'the first slash menu': menu,
    });
  }
  for (const what of Object.keys(rounds[0]))
    printRow(`Reopened with 20 servers: ${what}`, median(rounds.map((round) => round[what])));
  const started = await editor.run(({ api }) => api.servers().filter(({ state }) => state !== 'stopped').length);
  printRow('Reopened with 20 servers: servers started (a count)', started);
}

async function manyResources(editor, inside) {
  const expand = (label, child) =>
    timeClick(editor, editor.row('Resources', label).locator('.monaco-tl-twistie'), 'Resources', child);
  await useServers(editor, {});
  const empty = await inside('heapMegabytes');
  await useServers(editor, freshServers(1, { resources: 50_000 }));
  printRow('50,000 resources in one folder: expand a range', await expand('1–250', 'note0'));
  await editor.row('Resources', 'data').click();
  printRow('50,000 resources in one folder: expand the folder', await expand('data', '1–250'));
  printRow('50,000 resources: heap over an empty host (MB)', (await inside('heapMegabytes')) - empty);
  await useServers(editor, freshServers(1, { resources: 50_000, folders: 200 }));
  printRow('50,000 resources in 200 folders: expand one', await expand('folder1', 'note1'));
}

async function everydayWaits(editor, inside) {
  for (const prompts of [50, 500]) {
    await useServers(editor, freshServers(1, { prompts }));
    printRow(`The slash menu, ${prompts} prompts`, await medianOf(3, () => slashMenu(editor, inside, prompts)));
  }
  const server = await useServers(editor, freshServers(1, { resources: 1 }));
  for (const bytes of [100_000, 1_000_000]) {
    printRow(
      `Open a resource of ${bytes / 1000} kB`,
      await medianOf(5, (round) => inside('openResource', server, `bytes:${bytes + round}`)),
    );
  }
  await editor.command('workbench.action.closeAllEditors');

  let recorded = 0;
  for (const calls of [10_000, 100_000]) {
    await inside('fillRecord', server, calls - recorded);
    recorded = calls;
    await reopenOnExplorer(editor);
    const opening = await timeClick(editor, viewsIcon(editor), 'Activity', `${server} / sized`);
    printRow(`Open the side bar and draw Activity, after ${calls.toLocaleString('en')} calls`, opening);
  }

  for (const count of [20, 200]) {
    const entries = Object.entries(freshServers(count));
    const withTimeout = (timeout) =>
      Object.fromEntries(entries.map(([name, entry]) => [name, { ...entry, timeout, disabled: true }]));
    printRow(
      `A settings change, ${count} servers`,
      await medianOf(5, (round) => inside('changeSettings', withTimeout(60 + round))),
    );
  }
}

/** What a user waits for in the window. */
export function timeWaits() {
  return withEditor(async (editor, inside) => {
    printHeading('In the window', 'ms');
    await reopenedWindow(editor, inside);
    await manyResources(editor, inside);
    await everydayWaits(editor, inside);
  });
}
