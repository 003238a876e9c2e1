// Runs the official client suite through the product's connection and OAuth code. Arguments narrow it by name.
import { build } from 'esbuild';
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/run.mjs';
import { nodeRuntime } from '../editor/harness/install.mjs';

const REQUIRED = { '2025-11-25': 18, '2026-07-28': 32 };
const SUITE = join(ROOT, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
const PRELOAD = join(ROOT, 'test/conformance/loopback-only.cjs');
// All at once, as the suite would run them, the scenarios that measure a delay fail on a small machine.
const AT_ONCE = 2;

const suiteNode = Number.parseInt(process.versions.node) >= 22 ? process.execPath : join(nodeRuntime(), 'node');
const scratch = mkdtempSync(join(tmpdir(), 'mcp-host-conformance-'));
const client = join(scratch, 'client.cjs');
const env = { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, NODE_USE_ENV_PROXY: '0' };

function suite(...args) {
  return promisify(execFile)(suiteNode, [SUITE, ...args], { cwd: scratch, env, maxBuffer: 2 ** 26 });
}

async function scenariosOf(revision) {
  const { stdout } = await suite('list', '--requirements', revision);
  const section = /^Client scenarios.*\n((?: {2}- .+\n)+)/m.exec(stdout.replaceAll('\r', ''))?.[1] ?? '';
  const names = [...section.matchAll(/- (.+)/g)].map(([, name]) => name);
  if (names.length !== REQUIRED[revision]) throw new Error(`${revision} lists ${names.length} scenarios:\n${stdout}`);
  return names.map((name) => ({ revision, name }));
}

/** Run alone, a scenario also fails for a warning, or for a client that ends badly. */
async function passes({ revision, name }) {
  const command = `"${process.execPath}" "${client}"`;
  try {
    const { stderr } = await suite(
      'client',
      '--command',
      command,
      '--scenario',
      name,
      '--spec-version',
      revision,
      '--force',
    );
    const checks = /^Passed: ([1-9]\d*)\//m.exec(stderr)?.[1];
    if (!checks) throw new Error(`Nothing was checked.\n${stderr}`);
    console.log(`ok      ${revision} ${name} (${checks} checks)`);
    return true;
  } catch (error) {
    console.log(`FAILED  ${revision} ${name}\n${error.message}`);
    return false;
  }
}

try {
  await build({
    entryPoints: [join(ROOT, 'test/conformance/client.ts')],
    outfile: client,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
  });
  const wanted = process.argv.slice(2);
  const scenarios = (await Promise.all(Object.keys(REQUIRED).map(scenariosOf)))
    .flat()
    .filter(({ name }) => wanted.length === 0 || wanted.some((part) => name.includes(part)));
  const waiting = scenarios.values();
  const passed = [];
  const work = async () => {
    for (const scenario of waiting) if (await passes(scenario)) passed.push(scenario);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  for (const [revision, required] of Object.entries(REQUIRED)) {
    console.log(`${revision}: ${passed.filter((scenario) => scenario.revision === revision).length} of ${required}`);
  }
  console.log(`${passed.length} passed, ${scenarios.length - passed.length} failed`);
  process.exitCode = passed.length > 0 && passed.length === scenarios.length ? 0 : 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
