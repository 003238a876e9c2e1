import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'jsonc-parser';
import { locator, withServers } from '../../../src/core/config/settings-text';

const FORMAT = { insertSpaces: true, tabSize: 2, eol: '\n' };
const add = (text, ...names) =>
  withServers(
    text,
    'settings.json',
    names.map((name) => [name, { command: name }]),
    FORMAT,
  );

test('a path is found under dotted and nested keys alike', () => {
  for (const text of [
    '{ /* x */ "mcpHost.servers": { "a": {}, "a.b": { "args": ["x", 5], }, }, }',
    '{ "mcpHost": { "servers": { "a.b": { "args": ["x", 5] } } } }',
  ]) {
    const at = (...path) => {
      const { offset, length } = locator(text)(['mcpHost', 'servers', ...path]);
      return text.slice(offset, offset + length);
    };
    assert.deepEqual([at('a.b', 'args', 1), at('a.b', 'args'), at('a.b', 'absent')], ['5', '"args"', '"a.b"']);
  }
});

test('adding servers keeps every line that was there', () => {
  const lines = [
    '// mine',
    '{',
    '  "editor.fontSize": 14, // big',
    '  "mcpHost.servers": {',
    '    // the old one',
    '    "old": { "command": "x", "args": ["1", "2"] }, // works',
    '  },',
    '}',
  ];
  const after = add(lines.join('\n'), 'a.b', 'c');
  assert.deepEqual(Object.keys(parse(after)['mcpHost.servers']), ['a.b', 'c', 'old']);
  assert.deepEqual(
    lines.filter((line) => !after.split('\n').includes(line)),
    [],
  );
});

test('the setting is made where the file has none', () => {
  const a = { a: { command: 'a' } };
  for (const text of ['', '{}', '// only a note\n', '{\n  // a note\n}']) {
    assert.deepEqual(parse(add(text, 'a')), { 'mcpHost.servers': a });
    assert.equal(add(text, 'a').includes('note'), text.includes('note'));
  }
  assert.deepEqual(parse(add('{ "mcpHost": { "servers": {} } }', 'a')), { mcpHost: { servers: a } });
});

test('a file that is broken, or has the name, is not written', () => {
  assert.throws(() => add('{\n  "a": 1\n  "b": 2 }', 'a'), /settings\.json is not valid JSON at line 3/);
  assert.throws(() => add('{ "mcpHost.servers": { "a": {} } }', 'a'), /already has "a"/);
  assert.throws(() => add('{ "mcpHost.servers": [] }', 'a'), /must be one object/);
  assert.throws(() => add('{ "mcpHost.servers": {}, "mcpHost.servers": {} }', 'a'), /must be one object/);
});
