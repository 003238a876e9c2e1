import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'mcp-host-python');
const WINDOWS = process.platform === 'win32';

/** The `bin` folder of a cached virtual environment. `requirements` are pip's arguments: packages, or `-r` and a file. */
export function pythonEnvironment(...requirements) {
  const contents = requirements.map((item, index) =>
    requirements[index - 1] === '-r' ? readFileSync(item, 'utf8') : item,
  );
  const folder = join(CACHE, createHash('sha256').update(contents.join('\n')).digest('hex').slice(0, 16));
  const bin = join(folder, WINDOWS ? 'Scripts' : 'bin');
  // Marks success, so that an interrupted install is done again.
  const mark = join(folder, '.installed');
  if (existsSync(mark)) return bin;
  console.log(`Installing ${requirements.join(' ')} into ${folder}.`);
  rmSync(folder, { recursive: true, force: true });
  const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  run(WINDOWS ? 'python' : 'python3', '-m', 'venv', folder);
  run(join(bin, 'python'), '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...requirements);
  writeFileSync(mark, '');
  return bin;
}
