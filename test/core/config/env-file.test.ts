import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { makePlace, write } from './support';

const LINES = [
  '# note',
  'export A=1',
  ' B = "two # words" # note',
  '',
  "C='巴黎'",
  'D="x',
  'y=z"',
  'E=',
  'F=a=b # note',
];
const VALUES = { A: '1', B: 'two # words', C: '巴黎', D: 'x\ny=z', E: '', F: 'a=b' };

function envOf(t, content, env = {}) {
  const { launch, app } = makePlace(t);
  write(join(app, '.env'), content);
  return launch({ command: 'x', envFile: '.env', env }).env;
}

test('an envFile reads alike with a BOM, any line end, quotes and export', (t) => {
  for (const end of ['\n', '\r\n', '\r']) {
    assert.deepEqual(envOf(t, LINES.join(end)), VALUES);
    assert.deepEqual(envOf(t, `\ufeff${LINES.slice(1).join(end)}${end}`), VALUES);
  }
});

test('env wins over envFile', (t) => {
  assert.deepEqual(envOf(t, 'A=file\nB=file', { A: 'entry' }), { A: 'entry', B: 'file' });
});

for (const [what, content, message] of [
  ['a Windows command', 'A="1\n2"\nset B=hunter2', /Line 3 of .* NAME=value/],
  ['a bare value', 'hunter2', /Line 1 of .* NAME=value/],
  ['a value that a comment would cut', 'A=hunter2#x', /Line 1 of .* in quotes/],
  ['an open quote', 'A="hunter2\nB=1', /Line 1 of .* not closed/],
  ['curly quotes', 'A=“hunter2”', /Line 1 of .* curly/],
  ['UTF-16', Buffer.from('\ufeffA=hunter2', 'utf16le'), /Save it as UTF-8/],
  ['too much', 'A=1\n'.repeat(300_000), /larger than 1 MB/],
]) {
  test(`an envFile with ${String(what)} is refused, and not quoted`, (t) => {
    assert.throws(
      () => envOf(t, content),
      (error) => message.test(error.message) && !error.message.includes('hunter2'),
    );
  });
}

test('the envFile of an untrusted workspace is neither read nor watched', (t) => {
  const { read, surroundings, app } = makePlace(t);
  const outcome = () => {
    const { entries, diagnostics } = read({ s: { command: 'x', envFile: 'absent' } });
    return [entries[0].envFile, diagnostics.length];
  };
  assert.deepEqual(outcome(), [join(app, 'absent'), 1]);
  surroundings.trusted = false;
  assert.deepEqual(outcome(), [undefined, 0]);
});
