import { randomBytes } from 'node:crypto';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { serveEditor } from '../test/editor/harness/code-server.mjs';
import { CACHE } from '../test/editor/harness/install.mjs';
import { findProgram, ROOT, run } from './run.mjs';
import { buildVsix } from './vsix.mjs';

const vsix = await buildVsix();
const profile = join(CACHE, 'tour-profile');
const workspace = join(profile, 'tour');
if (!existsSync(workspace)) {
  cpSync(join(ROOT, 'examples/tour'), workspace, { recursive: true });
  cpSync(join(ROOT, 'scripts/tour-profile.json'), join(profile, 'data/User/settings.json'));
}
console.log(`Installing the extension into a profile of its own, ${profile}.`);

const code = findProgram('code');
if (code) {
  const { sync: spawn } = (await import('cross-spawn')).default;
  const places = ['--user-data-dir', join(profile, 'data'), '--extensions-dir', join(profile, 'extensions')];
  run(code, [...places, '--install-extension', vsix, '--force'], { spawn });
  run(code, [...places, '--new-window', workspace, join(workspace, 'README.md')], { spawn });
} else if (process.platform === 'linux') {
  const password = randomBytes(12).toString('base64url');
  const { url, stop } = await serveEditor({ profile, vsix, password });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  console.log(`\nOpen ${url}/?folder=${encodeURIComponent(workspace)}\nPassword: ${password}\nPress Ctrl+C to stop.`);
} else {
  console.error(`Put VS Code's "code" command on PATH and try again, or install ${vsix} from the Extensions view.`);
  process.exitCode = 1;
}
