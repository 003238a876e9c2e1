import { isAlive } from '../servers/is-alive.mjs';
import { expect, nodeServer, recordingServer, test, useEditor } from './harness/index.mjs';

test.describe('servers in workspace settings', () => {
  let alpha, beta, servers;
  const editor = useEditor((root) => {
    const catalog = { tools: [{ name: 'echo', description: 'Says it back' }], prompts: [{ name: 'hello' }] };
    alpha = recordingServer(root, 'alpha', { ...catalog, resources: [{ uri: 'x://note', name: 'note', text: 'hi' }] });
    beta = recordingServer(root, 'beta', { era: 'modern', tools: [{ name: 'echo' }, { description: 'nameless' }] });
    const broken = { command: process.execPath, args: ['-e', 'console.error("missing API key"); process.exit(1)'] };
    servers = { alpha: alpha.entry, beta: beta.entry, broken };
    return { workspaceSettings: { 'mcpHost.servers': servers } };
  });

  test('wait for one consent, offered in a notification, on the row and in chat', async () => {
    const prompt = editor.notification('wants to start');
    await expect(prompt).toHaveCount(1);
    await expect(prompt).toContainText(/alpha.*beta.*broken/);
    await editor.showViews();
    await editor.row('Servers', 'alpha').hover();
    await expect(editor.row('Servers', 'alpha').getByRole('button', { name: 'Start Servers' })).toBeVisible();
    await editor.shot('consent');
    await prompt.getByRole('button', { name: 'Review…' }).click();
    await expect.poll(async () => (await editor.activeDocument())?.text).toContain('missing API key');
    await editor.command('notifications.clearAll');

    await editor.newChat();
    await expect(await editor.ask('@mcp /servers')).toContainText('waits for your consent');
    await editor.shot('consent-chat');
    expect([...alpha.pids(), ...beta.pids()]).toEqual([]);
    await editor.answer.getByRole('button', { name: 'Start Servers' }).click();
    await editor.untilState('alpha', 'running');
    await editor.untilState('beta', 'running');
  });

  test('a failure is explained on the row, in the log and in chat', async () => {
    await expect(editor.row('Servers', 'broken')).toContainText(/failed.*code 1.*missing API key/);
    await expect(editor.page.locator('.statusbar')).toContainText('MCP 2/3');
    await expect(await editor.ask('@mcp /servers')).toContainText(/missing API key[^]*Exit\scode\s1/);
    await editor.rowAction('Servers', 'broken', 'Show Server Log');
    await expect(editor.page.locator('.panel .view-lines')).toContainText(/missing\sAPI\skey/);
    await editor.expand('Servers', 'broken', 'beta');
    await expect(editor.view('Servers')).toContainText('left out');
    await editor.row('Servers', 'beta').hover();
    await editor.shot('failure');

    editor.model.script('Hello.');
    await expect(await editor.ask('@mcp hi')).toContainText(/Hello\.[^]*broken · failed/);
    await editor.command('workbench.actions.treeView.mcpHost.servers.collapseAll');
  });

  test('a row stops, starts and restarts its server', async () => {
    await editor.rowAction('Servers', 'alpha', 'Stop Server');
    await expect(editor.row('Servers', 'alpha')).toContainText('stopped');
    await expect.poll(() => alpha.pids().some(isAlive)).toBe(false);
    await editor.rowAction('Servers', 'alpha', 'Start Server');
    await expect(editor.row('Servers', 'alpha')).toContainText('running');
    await editor.rowAction('Servers', 'alpha', 'Restart Server');
    await expect.poll(() => alpha.pids().map(isAlive)).toEqual([false, false, true]);
  });

  test('a tool shows its cost and its definition, and can be switched off', async () => {
    await expect(editor.row('Servers', 'alpha')).toContainText(/~\d+ tokens/);
    await editor.expand('Servers', 'alpha');
    await expect(editor.row('Servers', 'hello')).toBeVisible();
    await editor.row('Servers', 'echo').click();
    await expect.poll(async () => (await editor.activeDocument())?.text).toContain('"name": "alpha_echo"');
    await editor.row('Servers', 'echo').getByRole('checkbox').click();
    await expect.poll(() => editor.run(({ api }) => api.servers()[0].tools)).toEqual([]);
    editor.model.script();
    await editor.ask('@mcp hi');
    const offered = editor.model.requests[0].tools.map(({ name }) => name);
    expect(offered).toContain('beta_echo');
    expect(offered).not.toContain('alpha_echo');
  });

  test('a changed launch asks again, and touches no other server', async () => {
    const before = alpha.pids();
    await editor.setSetting(
      'mcpHost.servers',
      { alpha: servers.alpha, beta: { ...servers.beta, env: { MODE: 'new' } } },
      'Workspace',
    );
    await expect(editor.notification('wants to start')).toContainText('beta ([MODE]');
    await editor.notification('wants to start').getByRole('button', { name: 'Start Servers' }).click();
    await editor.untilState('beta', 'running');
    expect(alpha.pids()).toEqual(before);
    expect(isAlive(before.at(-1))).toBe(true);
  });

  test('a reopened window shows the tree with no process, and starts a server on first use', async () => {
    const launches = alpha.pids().length;
    await editor.reload();
    await editor.showViews();
    await expect(editor.row('Resources', 'note')).toBeVisible();
    await expect(editor.row('Servers', 'alpha')).toContainText('stopped');
    expect(alpha.pids()).toHaveLength(launches);
    await editor.row('Resources', 'note').click();
    await expect.poll(async () => (await editor.activeDocument())?.text).toBe('hi');
    await expect.poll(() => [...alpha.pids(), ...beta.pids()].filter(isAlive)).toEqual([alpha.pids()[launches]]);
  });
});

test.describe('an untrusted workspace', () => {
  let own;
  const editor = useEditor((root) => {
    own = recordingServer(root, 'own', { tools: [{ name: 'echo' }] });
    return {
      trusted: false,
      settings: { 'mcpHost.servers': { own: own.entry }, 'security.workspace.trust.startupPrompt': 'never' },
      workspaceSettings: { 'mcpHost.servers': { theirs: nodeServer('test/servers/configurable.mjs', '{}') } },
    };
  });

  test('starts nothing until it is trusted', async () => {
    await editor.showViews();
    await expect(editor.row('Servers', 'own')).toContainText('trust this workspace');
    await expect(editor.run(({ api }) => api.callTool('own', 'echo'))).rejects.toThrow(/trust/);
    expect(own.pids()).toEqual([]);
    await editor.command('mcpHost.startTour');
    await expect(
      editor.notification('untrusted').getByRole('button', { name: 'Manage Workspace Trust' }),
    ).toBeVisible();
    await expect(editor.row('Servers', 'tour')).toContainText('trust this workspace');
    await editor.rowAction('Servers', 'own', 'Manage Workspace Trust');
    await editor.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await editor.untilState('own', 'running');
    await editor.untilState('tour', 'running');
    await editor.untilState('theirs', 'needsConsent');
  });
});
