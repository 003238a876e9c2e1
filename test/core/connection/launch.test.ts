import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { serverEnvironment } from '../../../src/core/connection/stdio/environment';
import { Watchdog } from '../../../src/core/connection/stdio/watchdog';
import { findOnWindowsPath } from '../../../src/core/connection/stdio/windows-path';
import { configurable, isAlive } from '../../servers/configurable';
import { ROOT, scratchFolder, until } from '../../support/host';
import { failure, hearing, launchOf, open, RUN, serve, textOf } from './support';

const POSIX = { skip: process.platform === 'win32' };
const STUBBORN = { tools: [RUN], onStart: [{ stubborn: true }, { child: {} }] };

function setEnvironment(t, values) {
  for (const [name, value] of Object.entries(values)) {
    const before = process.env[name];
    process.env[name] = value;
    t.after(() => (before === undefined ? delete process.env[name] : (process.env[name] = before)));
  }
}

function script(folder, name, text) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), text, { mode: 0o755 });
  return join(folder, name);
}

/** The trailing command keeps the shell alive as the server's parent. */
function behindShell({ command, args }) {
  return { command: 'sh', args: ['-c', '"$@"; true', 'sh', command, ...args] };
}

test('system, locale, proxy and CA variables are passed, and others only when named', async (t) => {
  const passed = {
    HTTPS_PROXY: 'http://127.0.0.1:1',
    no_proxy: 'a',
    NODE_EXTRA_CA_CERTS: __filename,
    LANG: 'de_DE.UTF-8',
  };
  setEnvironment(t, { ...passed, SOME_TOKEN: 'secret', LC_SECRET: 'secret', NODE_OPTIONS: '--no-such-option' });
  const named = { 'dotted.name': 'kept', ELECTRON_RUN_AS_NODE: '1' };
  const { run } = await serve(t, {}, { launch: { env: named } });
  const { env } = JSON.parse(textOf(await run([{ environment: true }])));
  for (const [name, value] of Object.entries({ ...passed, ...named })) assert.equal(env[name], value);
  assert.deepEqual([env.SOME_TOKEN, env.LC_SECRET, env.NODE_OPTIONS], [undefined, undefined, undefined]);
});

test("on Windows, system variables pass in any case and the entry's spelling wins", () => {
  const inherited = { Path: 'C:\\old', SystemRoot: 'C:\\Windows', 'ProgramFiles(x86)': 'C:\\x86', SOME_TOKEN: 'x' };
  assert.deepEqual(serverEnvironment({ PATH: 'C:\\new' }, inherited, 'win32'), {
    SystemRoot: 'C:\\Windows',
    'ProgramFiles(x86)': 'C:\\x86',
    PATH: 'C:\\new',
  });
});

test('on Windows, a bare command is looked for on PATH alone', (t) => {
  const folder = scratchFolder(t);
  const [planted, installed] = [join(folder, 'repository'), join(folder, 'Program Files')];
  script(planted, 'npx.CMD', '');
  script(installed, 'npx', '');
  const shim = script(installed, 'npx.CMD', '');
  const before = process.cwd();
  process.chdir(planted);
  try {
    const env = { Path: `.;;"${installed}"`, PathExt: '.EXE;.CMD' };
    assert.deepEqual([findOnWindowsPath('npx', env), findOnWindowsPath('npx.CMD', env)], [shim, shim]);
    assert.equal(findOnWindowsPath('npx', { Path: '.;' }), undefined);
  } finally {
    process.chdir(before);
  }
});

test('a shim in a folder with a space gets each argument unchanged, and runs in its cwd', async (t) => {
  const { entry, folder } = await configurable(t, { tools: [RUN] });
  const cwd = join(folder, 'Program Files');
  const command = POSIX.skip
    ? script(cwd, 'shim.cmd', `@"${entry.command}" %*`)
    : script(cwd, 'shim', `#!/bin/sh\nexec "${entry.command}" "$@"`);
  const args = ['two words', 'a"b', "c'd", '$HOME', 'a&b|c', '', 'C:\\dir\\', '巴黎'];
  const { run, connection } = await open(t, { command, args: [...entry.args, ...args], cwd });
  const seen = JSON.parse(textOf(await run([{ environment: true }])));
  await connection.close();
  assert.deepEqual([seen.args, seen.cwd], [args, cwd]);
});

test('a command that only a shell start-up file puts on PATH is found', POSIX, async (t) => {
  const { entry, folder } = await configurable(t);
  script(join(folder, 'nvm'), 'managed-node', `#!/bin/sh\nexec "${entry.command}" "$@"`);
  script(join(folder, 'nvm'), 'managed-npx', `#!/usr/bin/env managed-node\nimport(process.argv.splice(2, 1)[0])`);
  writeFileSync(join(folder, '.profile'), 'printf "Welcome"; PATH="$HOME/nvm:$PATH"');
  setEnvironment(t, { HOME: folder, SHELL: '/bin/sh' });
  for (const command of ['managed-npx', join(folder, 'nvm/managed-npx')]) {
    const { connection } = await open(t, { command, args: entry.args });
    assert.equal(connection.info.name, 'fixture');
    await connection.close();
  }
});

describe('a start that fails', { concurrency: true }, () => {
  test('a missing command is named with where we looked, even if the shell hangs', POSIX, async (t) => {
    const folder = scratchFolder(t);
    setEnvironment(t, { SHELL: script(folder, 'shell', '#!/bin/sh\nsleep 120') });
    const { diagnosis } = await failure(
      open(t, { command: 'no-such-server' }),
      'unavailable',
      /"no-such-server" was not found/,
    );
    assert.ok(diagnosis.nextStep.includes(process.env.PATH));
  });

  test('a missing cwd, interpreter or permission is named', POSIX, async (t) => {
    const folder = scratchFolder(t);
    await failure(
      open(t, { command: 'sh', cwd: join(folder, 'gone') }),
      'unavailable',
      /folder ".*gone" does not exist/,
    );
    await failure(
      open(t, { command: script(folder, 'crlf', '#!/bin/sh\r\n') }),
      'unavailable',
      /interpreter of ".*crlf"/,
    );
    writeFileSync(join(folder, 'plain'), '');
    await failure(open(t, { command: './plain', cwd: folder }), 'unavailable', /"\.\/plain" is not executable/);
    await failure(open(t, { command: 'sh', args: ['a\0b'] }), 'unavailable', /"sh" cannot be started/);
  });

  test('an exit gives its code, its last lines and the command', async (t) => {
    const server = await configurable(t, {
      onStart: [{ stderr: 'starting\n\x1b[31mmissing API key\x1b[0m' }, { exit: 1 }],
    });
    const { diagnosis } = await failure(
      open(t, server.entry),
      'unavailable',
      /^The server exited with code 1: missing API key$/,
    );
    assert.deepEqual([diagnosis.exit, diagnosis.stderr], [1, ['starting', 'missing API key']]);
    assert.match(diagnosis.target, /configurable\.mjs/);
  });

  test('an uncaught error is quoted, not the end of its stack trace', async (t) => {
    const entry = { command: process.execPath, args: ['-e', 'throw new Error("no token")'] };
    await failure(open(t, entry), 'unavailable', /code 1: Error: no token$/);
  });

  test('a server that never answers fails with the reason, and is gone', async (t) => {
    const server = await configurable(t, { onStart: [{ hang: true }] });
    const { diagnosis } = await failure(open(t, server.entry, { timeoutMs: 1000 }), 'timeout', /within 1 s/);
    assert.match(diagnosis.nextStep, /"framing": "headers"/);
    assert.deepEqual(server.pids().filter(isAlive), []);
  });

  test('a start that is given up rejects once its processes are gone', async (t) => {
    const server = await configurable(t, { onStart: [{ stubborn: true }, { stderr: 'up\n' }, { hang: true }] });
    const [stop, heard] = [new AbortController(), hearing()];
    const start = open(t, server.entry, { signal: stop.signal, heard });
    await until(() => heard.log.length > 0);
    stop.abort();
    await failure(start, 'cancelled');
    assert.deepEqual(server.pids().map(isAlive), [false]);
  });
});

describe('no process is left', { concurrency: true, ...POSIX }, () => {
  test('after a stop, behind a shell, ignoring signals or in a group of its own', async (t) => {
    const server = await configurable(t, STUBBORN);
    const { connection, run, heard } = await open(t, behindShell(server.entry));
    await run([{ child: { detached: true } }]);
    assert.deepEqual(server.pids().map(isAlive), [true, true, true]);
    await connection.close();
    assert.deepEqual([server.pids().filter(isAlive), heard.lost], [[], []]);
  });

  test('after a crash that leaves a child holding the pipes', async (t) => {
    const { server, run, heard } = await serve(t);
    const error = await failure(run([{ child: { stdio: 'inherit' } }, { exit: 3 }]), 'connectionLost', /code 3/);
    assert.deepEqual([error.diagnosis.exit, heard.lost.length], [3, 1]);
    await until(() => !server.pids().some(isAlive));
  });

  test('after the host itself is killed', async (t) => {
    const server = await configurable(t, STUBBORN);
    const launch = JSON.stringify(launchOf(behindShell(server.entry)));
    const host = spawn(process.execPath, ['--import', 'tsx', join(__dirname, 'doomed-host.ts'), launch], { cwd: ROOT });
    t.after(() => host.kill('SIGKILL'));
    await once(host.stdout, 'data');
    assert.deepEqual(server.pids().map(isAlive), [true, true, true, true]);
    host.kill('SIGKILL');
    await until(() => !server.pids().some(isAlive));
  });

  test('but stopping one server spares another on the same watchdog', async (t) => {
    const options = { watchdog: new Watchdog() };
    const [first, second] = await Promise.all([serve(t, {}, options), serve(t, {}, options)]);
    await first.connection.close();
    assert.equal(textOf(await second.run([{ text: 'alive' }])), 'alive');
  });
});
