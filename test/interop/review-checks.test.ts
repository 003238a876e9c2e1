import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { ROOT, scratchFolder } from '../support/host';
import { pythonEnvironment } from './python';

const EXAMPLE = join(ROOT, 'examples/review');

for (const [tool, ...args] of [
  ['ruff', 'check'],
  ['ruff', 'format', '--check'],
  ['mypy', '--strict', '.'],
  ['pytest'],
]) {
  test(`the review example passes ${[tool, ...args].join(' ')}`, (t) => {
    const bin = pythonEnvironment('-r', join(EXAMPLE, 'requirements-dev.txt'));
    // A copy keeps the tools' caches out of the checkout.
    const cwd = scratchFolder(t);
    cpSync(EXAMPLE, cwd, { recursive: true, filter: (path) => basename(path) !== '.venv' });
    const { status, stdout, stderr } = spawnSync(join(bin, tool), args, { cwd, encoding: 'utf8' });
    assert.equal(status, 0, stdout + stderr);
  });
}
