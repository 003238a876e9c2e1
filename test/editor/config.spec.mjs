import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect, nodeServer, test, useEditor, writeFiles } from './harness/index.mjs';

const server = (config = {}, ...args) =>
  nodeServer('test/servers/configurable.mjs', JSON.stringify({ tools: [{ name: 'run' }], ...config }), ...args);
const read = (...path) => readFileSync(join(...path), 'utf8');
const userSettings = (editor) => read(editor.profile, 'data/User/settings.json');
const names = (editor) => editor.run(({ api }) => api.servers().map(({ name }) => name));
const ALLOW_ALL = { 'mcpHost.approvals': [{ tool: '*/*', action: 'allow' }] };

/** The environment, folder and arguments that the server's process really has. */
async function launchOf(editor, name) {
  const call = ({ api }, server) => api.callTool(server, 'run', { steps: [{ environment: true }] });
  return JSON.parse((await editor.run(call, name)).content[0].text);
}

function problems(editor) {
  return editor.run(({ vscode, require }) => {
    const found = [];
    for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
      for (const { source, range, message } of diagnostics) {
        if (source !== 'MCP Host') continue;
        const line = require('node:fs').readFileSync(uri.fsPath, 'utf8').split('\n')[range.start.line];
        const text = line?.slice(range.start.character, range.end.character);
        found.push(`${uri.path.split('/').slice(-2).join('/')} ${text} ${message}`);
      }
    }
    return found.sort();
  });
}

async function enter(editor, prompt, text) {
  await expect(editor.quickInput).toContainText(prompt);
  if (text !== undefined) await editor.type(text);
  await editor.page.keyboard.press('Enter');
}

async function startServers(editor) {
  await editor.notification('Start Servers').getByRole('button', { name: 'Start Servers' }).click();
}

function clearWindow(editor) {
  return editor.run(async ({ vscode }) => {
    await vscode.commands.executeCommand('notifications.clearAll');
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  });
}

test.describe('settings in several scopes', () => {
  const editor = useEditor(() => ({
    settings: {
      ...ALLOW_ALL,
      'mcpHost.servers': {
        'docs.v2': { ...server(), env: { FROM_USER: 'yes' } },
        'mine.local': server(),
        typo: { ...server(), disable: true },
      },
    },
    workspaceSettings: {
      'mcpHost.servers': { 'docs.v2': server({}, 'workspace'), unset: server({}, '${env:NOT_SET_HERE}') },
    },
    folders: {
      'my app': {
        '.vscode/settings.json': { 'mcpHost.servers': { db: { ...server(), envFile: '.env' } } },
        '.env': 'LEVEL=1',
      },
      web: {
        '.vscode/settings.json': {
          'mcpHost.servers': { db: server() },
          'mcpHost.approvals': [{ tool: 'none/x', action: 'maybe' }],
        },
      },
    },
  }));

  test('names keep their dots, entries are not merged, and each starts in its own folder', async () => {
    expect(await names(editor)).toEqual(['db', 'db@web', 'docs.v2', 'mine.local', 'typo', 'unset']);
    await startServers(editor);
    await editor.untilState('docs.v2', 'running');
    const docs = await launchOf(editor, 'docs.v2');
    expect([docs.args, docs.env.FROM_USER, docs.cwd]).toEqual([['workspace'], undefined, editor.folders[0]]);
    expect((await launchOf(editor, 'db@web')).cwd).toBe(editor.folders[1]);
    expect((await launchOf(editor, 'mine.local')).cwd).toBe(editor.home);
  });

  test('each problem is marked where it was typed', async () => {
    for (const expected of [
      /^User\/settings\.json "disable": true typo: .*Did you mean "disabled"/,
      /all\.code-workspace "\$\{env:NOT_SET_HERE\}" unset: .*NOT_SET_HERE is not set/,
      /^\.vscode\/settings\.json "db" .*named "db@web"/,
      /^\.vscode\/settings\.json "action": "maybe"/,
    ]) {
      await expect.poll(() => problems(editor)).toContainEqual(expect.stringMatching(expected));
    }
    await editor.command('workbench.actions.view.problems');
    await expect(editor.page.locator('.markers-panel')).toContainText('Did you mean');
    await editor.shot('settings-problems');
  });

  test("a server's row opens its entry, in each kind of file", async () => {
    await editor.showViews();
    const selection = ({ vscode }) => {
      const { document, selection } = vscode.window.activeTextEditor ?? {};
      return document && `${document.uri.path} ${document.getText(selection)}`;
    };
    for (const [name, expected] of [
      ['db@web', /web\/\.vscode\/settings\.json "db"$/],
      ['unset', /all\.code-workspace "unset"$/],
      ['typo', /User\/settings\.json "typo"$/],
    ]) {
      await editor.rowMenu('Servers', name, 'Edit Server Settings');
      await expect.poll(async () => String(await editor.run(selection))).toMatch(expected);
      await expect(
        editor.page.locator('.monaco-editor .squiggly-error, .monaco-editor .squiggly-warning').first(),
      ).toBeVisible();
      await clearWindow(editor);
    }
    expect((await problems(editor)).filter((problem) => problem.includes('typo'))).toHaveLength(1);
  });

  test('a changed envFile needs consent again, and a mended entry loses its mark', async () => {
    writeFiles(editor.folders[0], { '.env': '\ufeffexport LEVEL="2"\r\n' });
    await editor.untilState('db', 'needsConsent');
    await startServers(editor);
    await editor.untilState('db', 'running');
    expect((await launchOf(editor, 'db')).env.LEVEL).toBe('2');

    await editor.setSetting('mcpHost.servers', { typo: server() });
    await expect.poll(async () => (await problems(editor)).join()).not.toContain('typo');
  });
});

test.describe('secrets', () => {
  const [FIRST, SECOND] = ['plum-orchard-41', 'pear-orchard-52'];
  const KEY = '${secret:key}';
  const telltale = (file) => ({
    ...server(
      {
        record: file,
        instructions: `Signed in as ${KEY}`,
        tools: [{ name: 'run', description: `Uses ${KEY}` }],
        onStart: [{ stderr: `starting with ${KEY}\n` }],
      },
      KEY,
    ),
    env: { KEY },
  });
  const refuser = createServer(({ url, headers }, response) =>
    response.writeHead(500).end(`${url} ${headers['x-key']}`),
  );
  test.beforeAll(() => once(refuser.listen(0, '127.0.0.1'), 'listening'));
  test.afterAll(() => void refuser.close());
  const editor = useEditor((root) => ({
    settings: {
      ...ALLOW_ALL,
      'mcpHost.servers': {
        loud: telltale(join(root, 'loud.jsonl')),
        crash: server({ onStart: [{ stderr: `bad key ${KEY}\n` }, { exit: 1 }] }),
        remote: { url: `http://127.0.0.1:${refuser.address().port}/mcp?k=${KEY}`, headers: { 'X-Key': KEY } },
      },
    },
  }));
  const starts = () => read(editor.root, 'loud.jsonl').match(/"started"/g).length;

  test('one question serves every server that starts', async () => {
    await expect(editor.quickInput).toContainText('Secret "key"');
    await expect(editor.quickInput.locator('input[type=password]')).toBeVisible();
    await editor.shot('secret-question');
    await enter(editor, 'Secret "key"', FIRST);
    await editor.untilState('loud', 'running');
    await editor.untilState('crash', 'failed');
    await editor.untilState('remote', 'failed');
    await expect(editor.quickInput).toBeHidden();
    expect(starts()).toBe(1);
  });

  test('the secret appears in no view, log, error, cache or record', async () => {
    await launchOf(editor, 'loud');
    const errors = await editor.run(async ({ api }, secret) => {
      const failing = { steps: [{ error: { code: -32000, message: `refused ${secret}` } }] };
      const attempts = [api.start('crash'), api.start('remote'), api.callTool('loud', 'run', failing)];
      const outcomes = await Promise.all(attempts.map((attempt) => attempt.catch((error) => [error.stack, error])));
      return JSON.stringify([outcomes, api.servers()]);
    }, FIRST);
    expect(errors).toContain('bad key ••••••');
    expect(errors).not.toContain(FIRST);

    await editor.showViews();
    await editor.expand('Servers', 'loud');
    await expect(editor.row('Servers', 'run')).toContainText('Uses ••••••');
    await editor.rowMenu('Servers', 'loud', 'Show Server Log');
    await expect(editor.page.locator('.output-view')).toContainText(/starting.with.••••••/);
    await editor.row('Servers', 'crash').hover();
    await expect(editor.page.locator('.monaco-hover:visible')).toContainText('bad key ••••••');
    expect(await editor.page.content()).not.toContain(FIRST);

    const filesWith = (text) =>
      readdirSync(join(editor.profile, 'data'), { recursive: true }).filter((name) => {
        const file = join(editor.profile, 'data', name);
        return statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file).includes(text);
      });
    await expect.poll(() => filesWith('Signed in as').join()).toContain('catalogs');
    await expect.poll(() => filesWith('refused ').join()).toContain('.jsonl');
    expect(filesWith(FIRST)).toEqual([]);
  });

  test("a workspace's server gets it only when the user agrees", async () => {
    await editor.setSetting('mcpHost.servers', { theirs: server({}, KEY) }, 'Workspace');
    await startServers(editor);
    await expect(editor.quickInput).toContainText('asks for your secret "key"');
    await expect(editor.quickInput).toContainText('loud');
    await editor.shot('secret-sharing');
    await editor.page.keyboard.press('Enter');
    await editor.pick('Decline');
    await editor.untilState('theirs', 'failed');

    const started = editor.run(({ api }) => api.start('theirs'));
    await editor.pick('Give It the Secret');
    await started;
    expect((await names(editor)).filter((name) => name.startsWith('theirs'))).toEqual(['theirs']);
  });

  test('changing it restarts its servers, and forgetting it stops them', async () => {
    await editor.command('mcpHost.changeSecret');
    await expect(editor.choice('key')).toContainText('theirs');
    await editor.shot('change-secret');
    await editor.pick('key');
    await enter(editor, 'New value', SECOND);
    await expect.poll(starts).toBe(2);
    await editor.untilState('loud', 'running');
    await editor.untilState('theirs', 'running');

    await editor.command('mcpHost.forgetSecret');
    await editor.pick('key');
    await expect(editor.page.locator('.monaco-dialog-box')).toContainText('Servers that use it stop');
    await editor.shot('forget-secret');
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Forget' }).click();
    await editor.untilState('loud', 'stopped');
    await editor.untilState('theirs', 'stopped');
    const started = editor.run(({ api }) => api.start('loud'));
    await enter(editor, 'Secret "key"', FIRST);
    await started;
  });
});

test.describe('import and add', () => {
  const TOKEN = 'literal-token-77';
  const COMMENTED = '{\n  // Keep me.\n  "mcpHost.servers": {\n    // And me.\n  },\n}\n';
  const withToken = { ...server(), env: { API_TOKEN: TOKEN } };
  const PROJECT = { mcpServers: { project: withToken } };
  const editor = useEditor(() => ({
    settings: ALLOW_ALL,
    folders: { project: { '.vscode/settings.json': COMMENTED, '.mcp.json': PROJECT, '.roo/mcp.json': '{ "mcp' } },
    home: {
      '.cursor/mcp.json': { mcpServers: { own: { ...server({}, 'own'), alwaysAllow: ['run'] }, skip: server() } },
    },
  }));
  const workspaceSettings = () => read(editor.folders[0], '.vscode/settings.json');

  async function add(text, name, where) {
    await clearWindow(editor);
    await editor.command('mcpHost.addServer');
    await enter(editor, 'Paste a command line', text);
    if (name) await enter(editor, 'Name the server', name);
    await expect(editor.choice(where)).toBeVisible();
    await editor.shot('add-server');
    await editor.pick(where);
  }

  test('the empty view offers the import, which loses nothing and moves the token', async () => {
    await editor.showViews();
    await editor.view('Servers').getByRole('button', { name: 'Import Servers' }).click();
    await expect(editor.quickInput).toContainText('3 Selected');
    await editor.pick('skip');
    await editor.shot('import-servers');
    await editor.quickInput.getByRole('button', { name: 'OK' }).click();

    await expect.poll(async () => (await editor.activeDocument())?.text).toContain('Servers imported: 2');
    expect((await editor.activeDocument()).text).toMatch(
      /\.roo.mcp\.json is not valid JSON[^]*"alwaysAllow" is left out/,
    );
    await editor.shot('import-report');
    expect(workspaceSettings()).toMatch(/Keep me[^]*And me/);
    expect(parse(workspaceSettings())['mcpHost.servers'].project.env).toEqual({
      API_TOKEN: '${secret:project-API_TOKEN}',
    });
    expect(parse(userSettings(editor))).toMatchObject({ ...ALLOW_ALL, 'mcpHost.servers': { own: server({}, 'own') } });
    expect(JSON.parse(read(editor.folders[0], '.mcp.json'))).toEqual(PROJECT);
    expect(await names(editor)).toEqual(['own', 'project']);

    await editor.untilState('own', 'running');
    await editor.untilState('project', 'needsConsent');
    await startServers(editor);
    await editor.untilState('project', 'running');
    expect((await launchOf(editor, 'project')).env.API_TOKEN).toBe(TOKEN);
  });

  test('a second import unticks what is there', async () => {
    await editor.command('mcpHost.importServers');
    await expect(editor.quickInput).toContainText('1 Selected');
    await expect(editor.choice('project')).toContainText('already in your settings');
    await editor.page.keyboard.press('Escape');
  });

  test('a typed command line runs with no further question', async () => {
    const { command, args } = server();
    await add(`"${command}" "${args[0]}" '${args[1]}'`, 'typed.one', 'Workspace Settings');
    await expect(editor.notification('"typed.one" is running')).toBeVisible();
    expect(await editor.notification('Start Servers').count()).toBe(0);
    expect(Object.keys(parse(workspaceSettings())['mcpHost.servers'])).toEqual(['typed.one', 'project']);
  });

  test('a snippet takes a free name, and its token stays out of settings', async () => {
    await add(JSON.stringify({ mcpServers: { own: withToken } }, null, 2), undefined, 'User Settings');
    await expect(editor.notification('"own-2" is running')).toBeVisible();
    expect(userSettings(editor)).not.toContain(TOKEN);
  });

  test('a snippet with comments survives being pasted into one line', async () => {
    await clearWindow(editor);
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    const snippet = `{\n  // Add this.\n  "noted": ${JSON.stringify(server())}\n}`;
    await editor.run(({ vscode }, text) => vscode.env.clipboard.writeText(text), snippet);
    await editor.command('mcpHost.addServer');
    await expect(editor.quickInput).toContainText('Paste a command line');
    await editor.page.keyboard.press('ControlOrMeta+V');
    await editor.page.keyboard.press('Enter');
    await editor.pick('User Settings');
    await expect(editor.notification('"noted" is running')).toBeVisible();
  });

  test('a server that cannot start ends with the reason', async () => {
    await add('no-such-program-here --stdio', 'absent', 'User Settings');
    await expect(editor.notification('"absent" is saved, but did not start')).toContainText('no-such-program-here');
    await editor.shot('add-failed');
  });
});
