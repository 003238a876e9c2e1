import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { compileGlob } from '../../../src/core/base/glob';
import { RuleBook } from '../../../src/core/gate/rules/rule-book';
import { memoryState, scratchFolder } from '../../support/host';

const SEEDED = { seed: 20260728, numRuns: 400 };
const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(''));

function matcher(t) {
  const home = scratchFolder(t);
  const ws = join(home, 'my [ws]');
  mkdirSync(join(ws, 'src'), { recursive: true });
  mkdirSync(join(home, 'private/deep'), { recursive: true });
  symlinkSync(join(home, 'private/deep'), join(ws, 'src/out'), 'junction');
  symlinkSync(ws, join(home, 'alias'), 'junction');
  const book = new RuleBook(memoryState());
  const surroundings = { trusted: true, workspaceId: 'w', folders: [{ name: 'ws', path: ws }], home, env: {} };
  const matches = (rule, args, server = { name: 's', key: 's' }, tool = 'x') => {
    assert.deepEqual(book.configure([{ scope: 'user', value: [{ tool: '*', ...rule }] }], surroundings), []);
    return book.matching(book.concerning(server, tool), args, [ws]).length > 0;
  };
  const both = (pattern, value) =>
    ['allow', 'deny'].map((action) => matches({ action, when: { v: pattern } }, { v: value }));
  return { home, ws, matches, both };
}

const [BOTH, ONLY_DENY, NEITHER] = [
  [true, true],
  [false, true],
  [false, false],
];

test('an allow matches only when sure, and a deny on a suspicion', (t) => {
  const { home, ws, both } = matcher(t);
  const inside = '${workspaceFolder}/**';
  const cases = [
    ['/ws/**', '/ws/a/.b', BOTH],
    ['/ws/**', '/ws/../etc/x', NEITHER],
    ['/ws/**', '/ws-other/x', NEITHER],
    ['/ws/**', '/ws ', ONLY_DENY],
    ['/ws/**', '/ws/%2e%2e/etc/x', ONLY_DENY],
    ['/ws/*', '/ws/a/b', NEITHER],
    [inside, ws, BOTH],
    [inside, `${ws}/src/../new/file`, BOTH],
    [inside, '~/alias/src/a', BOTH],
    [inside, pathToFileURL(`${ws}/名 a`).href, BOTH],
    [inside, `${pathToFileURL(ws).href}/%2e%2e/private`, NEITHER],
    [inside, `${ws}/src/out/key`, ONLY_DENY],
    [inside, `${ws}/src/out/../key`, ONLY_DENY],
    [inside, 'src/a', ONLY_DENY],
    [inside, [`${ws}/a`, '/etc/x'], ONLY_DENY],
    [inside, [], NEITHER],
    ['~/alias/**', `${ws}/a`, BOTH],
    ['~/private/**', `${ws}/src/out/key`, BOTH],
    ['~/private/**', '../private/key', ONLY_DENY],
    ['src/**', 'src/a/b.ts', BOTH],
    ['src/**', 'src/../../x', ONLY_DENY],
    ['src/**', 'src/out/key', ONLY_DENY],
    ['src/**', `${ws}/src/a`, ONLY_DENY],
    ['**/.env', '.env', BOTH],
    ['**/.env', `${home}/a/.env/.`, ONLY_DENY],
    ['*.{pem,key}', 'a/b.KEY', ONLY_DENY],
    ['acme/*', 'acme/web', BOTH],
    ['acme/*', 'ACME/web', ONLY_DENY],
    ['acme/*', 'acme/..', ONLY_DENY],
    ['acme/*', 'notacme/web', NEITHER],
    ['https://*.example.com/**', 'https://docs.example.com/a?b=c', BOTH],
    ['https://*.example.com/**', 'https://other.test/.example.com/', ONLY_DENY],
    ['https://*.example.com/**', 'https://other.test#.example.com/', ONLY_DENY],
    ['*drop*', 'select 1;\nDROP table a/b', ONLY_DENY],
    ['git status*', 'git status\nrm x', ONLY_DENY],
    ['acme/*', { nested: 'acme/web' }, ONLY_DENY],
    [['a', 'b'], 'b', BOTH],
    [true, 'true', ONLY_DENY],
    [5, 5, BOTH],
    ['**', undefined, NEITHER],
  ];
  for (const [pattern, value, expected] of cases)
    assert.deepEqual(both(pattern, value), expected, JSON.stringify([pattern, value]));
});

test('conditions reach nested arguments, and all of them must hold', (t) => {
  const { matches } = matcher(t);
  const rule = { action: 'allow', when: { 'edits.file': '*.md', dry: true } };
  assert.equal(matches(rule, { edits: [{ file: 'a.md' }, { file: 'b.md' }], dry: true }), true);
  assert.equal(matches(rule, { edits: [{ file: 'a.md' }] }), false);
  assert.equal(matches(rule, { edits: [{ file: 'a.md' }, {}], dry: true }), false);
  assert.equal(matches(rule, { 'edits.file': 'a.md', edits: [{ file: 'b.sh' }], dry: true }), false);
});

test('tool patterns take any tool name, and a renamed server keeps its denials alone', (t) => {
  const { matches } = matcher(t);
  const renamed = { name: 'db@two', key: 'db' };
  assert.equal(matches({ tool: 's/a*', action: 'allow' }, {}, undefined, 'a.b/查询'), true);
  assert.equal(matches({ tool: '*/read_*', action: 'allow' }, {}, undefined, 'wipe/read_x'), false);
  assert.equal(matches({ tool: 'db/*', action: 'deny' }, {}, renamed), true);
  assert.equal(matches({ tool: 'db/*', action: 'allow' }, {}, renamed), false);
});

test('globs agree with their regular expressions', () => {
  const MEANINGS = {
    a: 'a',
    b: 'b',
    '.': '\\.',
    '-/-': '-/-',
    '*a': '[^/]*a',
    'b**a': 'b.*a',
    '?': '[^/]',
    '[a-b]': '[ab]',
    '{a,bb}': '(a|bb)',
  };
  const patterns = fc.array(fc.constantFrom(...Object.keys(MEANINGS)), { maxLength: 4 });
  fc.assert(
    fc.property(
      patterns,
      fc.array(textOf(['a', 'b', '.', '-/-'], 5), { minLength: 20, maxLength: 20 }),
      (pieces, texts) => {
        const glob = compileGlob(pieces.join(''), { crossSlashes: false, ignoreCase: false });
        const expression = new RegExp(`^${pieces.map((piece) => MEANINGS[piece]).join('')}$`);
        for (const text of texts) assert.equal(glob(text), expression.test(text), text);
      },
    ),
    SEEDED,
  );
});

test('however a path is spelled, a folder rule matches it exactly when it ends up inside', (t) => {
  const { both } = matcher(t);
  fc.assert(
    fc.property(textOf(['/ws', '/..', '/.', '/', '/a', '/ws2'], 8), (rest) => {
      const inside = /^\/ws(\/|$)/.test(resolve(`/ws${rest}`));
      assert.deepEqual(both('/ws/**', `/ws${rest}`), inside ? BOTH : NEITHER);
    }),
    SEEDED,
  );
});

test('whatever a pattern allows, the same pattern denies', (t) => {
  const { both } = matcher(t);
  let allowed = 0;
  const pieces = ['a', 'B', '/', '..', 'src', 'out'];
  fc.assert(
    fc.property(textOf([...pieces, '*', '**', '?'], 3), textOf([...pieces, '\n', ' '], 3), (pattern, value) => {
      const [allows, denies] = both(pattern, value);
      allowed += allows;
      return !allows || denies;
    }),
    { ...SEEDED, numRuns: 2000 },
  );
  assert.ok(allowed > 50);
});
