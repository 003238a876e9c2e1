import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { ROOT } from '../support/host';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const readJson = (path) => JSON.parse(read(path));
const slotsOf = (text) => [...new Set(text.match(/\{\d+\}|\(command:[^)]+\)|\$\{[^}]*\}/g))].sort();

function sourceStrings() {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((name) => name.endsWith('.ts'));
  return files.flatMap((file) =>
    [...read(join('src', file)).matchAll(/(?<![\w.$])t\(\s*((['"])(?:\\.|(?!\2)[^\\])*\2(?=\s*[,)]))?/g)].map(
      ([, literal]) => {
        assert.ok(literal, `${file} calls t() on something other than one string literal.`);
        return runInNewContext(literal);
      },
    ),
  );
}

function assertTranslates(english, chinese) {
  const missingFrom = (have, want) => Object.keys(want).filter((key) => !have[key]);
  assert.deepEqual(
    { missing: missingFrom(chinese, english), unused: missingFrom(english, chinese) },
    { missing: [], unused: [] },
  );
  for (const [key, text] of Object.entries(english)) assert.deepEqual(slotsOf(chinese[key]), slotsOf(text), key);
}

test('every string in the source is translated, with the same placeholders', () => {
  const english = Object.fromEntries(sourceStrings().map((text) => [text, text]));
  assertTranslates(english, readJson('l10n/bundle.l10n.zh-cn.json'));
});

test('every string in the manifest is translated', () => {
  const shown = /^(title|description|markdownDescription|contents|altText|userDescription|label)$/;
  const used = new Set();
  const { languageModelTools, ...manifest } = {
    ...readJson('package.json'),
    ...readJson('package.json').contributes,
    contributes: {},
  };
  // An input schema is written for the model.
  JSON.stringify([manifest, languageModelTools.map((tool) => ({ ...tool, inputSchema: {} }))], (key, value) => {
    if (typeof value !== 'string') return value;
    if (/^%.+%$/.test(value)) used.add(value.slice(1, -1));
    else assert.ok(!shown.test(key) || value === 'MCP Host', `"${value}" belongs in package.nls.json.`);
    return value;
  });
  const english = readJson('package.nls.json');
  assert.deepEqual([...used].sort(), Object.keys(english).sort());
  assertTranslates(english, readJson('package.nls.zh-cn.json'));
});
