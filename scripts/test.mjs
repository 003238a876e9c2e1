// Usage: test.mjs [core | editor | interop] [arguments for Playwright]
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { installTestEditor } from '../test/editor/harness/install.mjs';
import { installDependencies, ROOT, run } from './run.mjs';
import { buildVsix } from './vsix.mjs';

const [suite = 'all', ...playwrightArguments] = process.argv.slice(2);

function nodeTests(folder) {
  const files = readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => name.endsWith('.test.ts'));
  run(process.execPath, [
    '--import',
    'tsx',
    '--test',
    '--test-reporter=spec',
    ...files.map((name) => join(folder, name)),
  ]);
}

async function editorTests(project) {
  installTestEditor();
  await buildVsix();
  const options = ['--config=test/playwright.config.mjs', `--project=${project}`, ...playwrightArguments];
  run(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', ...options]);
}

const suites = {
  core: () => nodeTests('test/core'),
  editor: () => editorTests('editor'),
  all: () => (suites.core(), suites.editor()),
  interop: () => (playwrightArguments.length === 0 && nodeTests('test/interop'), editorTests('interop')),
};

try {
  if (!(suite in suites)) throw new Error(`There is no suite "${suite}". Choose core, editor or interop.`);
  installDependencies();
  await suites[suite]();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
