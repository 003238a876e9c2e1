import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { behindOAuth } from '../servers/behind-oauth.mjs';
import { expect, nodeServer, test, useEditor } from './harness/index.mjs';

// Decoded and encoded again on the way to the browser, this scope would come out as something else.
const SCOPE = 'read&more+50%25';
// The editor sends a loopback address through its proxy, so the browser is given a name that the test answers for.
const ISSUER_PAGE = 'https://issuer.test';
const cleanUps = [];
let guard;

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

const editor = useEditor(async () => {
  const config = { transport: 'http', tools: [{ name: 'read' }] };
  const { command, args } = nodeServer('test/servers/configurable.mjs', JSON.stringify(config));
  const upstream = spawn(command, args);
  cleanUps.push(() => upstream.kill());
  const [url] = await once(createInterface({ input: upstream.stdout }), 'line');
  guard = await behindOAuth({ after: (cleanUp) => cleanUps.push(cleanUp) }, url);
  guard.issuer.metadata.authorization_endpoint = `${ISSUER_PAGE}/authorize`;
  const servers = {
    remote: { url: guard.url, oauth: { scopes: [SCOPE] } },
    fixed: { url: guard.url, oauth: { callbackPort: await freePort() } },
  };
  return { model: false, settings: { 'mcpHost.servers': servers } };
});

test.beforeAll(() =>
  editor.page.context().route(`${ISSUER_PAGE}/**`, async (route) => {
    const url = route.request().url().replace(ISSUER_PAGE, guard.issuer.origin);
    await route.fulfill({ response: await route.fetch({ url, maxRedirects: 0 }) });
  }),
);

test.afterAll(() => cleanUps.forEach((cleanUp) => cleanUp()));

const agreeToOpen = () =>
  editor.page
    .getByRole('dialog')
    .filter({ hasText: 'external website' })
    .getByRole('button', { name: 'Open', exact: true })
    .click();
const lastRequest = () => guard.issuer.received('/authorize').at(-1).url.searchParams;

test("Sign In on the row goes through the browser and the editor's callback page", async () => {
  await editor.showViews();
  await editor.untilState('remote', 'needsSignIn');
  expect(guard.issuer.requests).toEqual([]);
  await editor.row('Servers', 'remote').hover();
  await editor.shot('needs-sign-in');

  await editor.rowAction('Servers', 'remote', 'Sign In');
  await agreeToOpen();
  await editor.untilState('remote', 'running');
  expect(lastRequest().get('scope')).toBe(SCOPE);
  await editor.untilState('fixed', 'needsSignIn');
});

test('a fixed callback port is listened on', async () => {
  await editor.page.bringToFront();
  await editor.rowAction('Servers', 'fixed', 'Sign In');
  await agreeToOpen();
  await editor.untilState('fixed', 'running');
  expect(lastRequest().get('redirect_uri')).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/callback$/);
  await expect(editor.page.context().pages().at(-1).locator('body')).toContainText('You can close this tab');
});

test('the sign-in outlasts a reload, and Sign Out ends it', async () => {
  const start = () =>
    editor.run(({ api }) =>
      api.start('remote').then(
        () => 'started',
        (error) => error.code,
      ),
    );
  await editor.page.bringToFront();
  await editor.reload();
  expect(await start()).toBe('started');
  await editor.showViews();
  await editor.rowMenu('Servers', 'remote', 'Sign Out');
  await editor.untilState('remote', 'stopped');
  expect(await start()).toBe('needsSignIn');
});
