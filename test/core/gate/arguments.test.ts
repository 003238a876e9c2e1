import assert from 'node:assert/strict';
import { test } from 'node:test';
import { summarizeArguments } from '../../../src/core/gate/argument-summary';
import { compileSchema } from '../../../src/core/gate/arguments';
import { exampleAt, outlineAt } from '../../../src/core/gate/schema-outline';
import { setUp } from './support';

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });

test('bad arguments and unknown tools get an error to act on, and nobody is asked', async (t) => {
  const { call, user, delivered, servers } = await setUp(t);
  const refusal = async (...given) => {
    const outcome = await call(...given);
    assert.equal(outcome.status, 'invalid');
    return outcome.error.message;
  };
  const message = await refusal('add', { a: 'one', c: 3 });
  assert.match(message, /required property "b"/);
  assert.match(message, /a: .*Expected "number"/);
  assert.match(message, /c: This property is not allowed/);
  assert.doesNotMatch(message, /does not match/);
  assert.match(await refusal('add', [1, 2]), /must be a JSON object/);
  assert.match(await refusal('add', { a: 1n }), /not JSON/);
  assert.match(await refusal('subtract'), /no tool "subtract".*add, echo/);
  assert.match(await refusal('add', {}, { server: 'other' }), /other/);
  await servers.get('s').switchTools(['echo'], false);
  assert.match(await refusal('echo'), /switched off/);
  assert.deepEqual([user.asked, delivered()], [[], []]);
});

test('schemas of every draft are checked by their own rules', async (t) => {
  const above = { n: { type: 'number', minimum: 1, exclusiveMinimum: true } };
  const pair = [{ type: 'string' }, { type: 'number' }];
  const cases = {
    draft4: [object(above, { $schema: 'http://json-schema.org/draft-04/schema#' }), 1.5, 1],
    undeclared4: [object({ n: { minimum: 0, exclusiveMinimum: true } }), 0.5, 0],
    draft7: [object({ n: { items: pair } }, { $schema: 'http://json-schema.org/draft-07/schema#' }), ['a', 1], [1]],
    draft2020: [
      object({ n: { prefixItems: pair } }, { $schema: 'https://json-schema.org/draft/2020-12/schema' }),
      ['a'],
      [1],
    ],
    recursive: [object({ n: { $ref: '#' } }), { n: { n: {} } }, { n: { n: 1 } }],
  };
  const tools = Object.entries(cases).map(([name, [inputSchema]]) => ({ name, inputSchema }));
  const { call } = await setUp(t, { config: { tools }, always: 'once' });
  for (const [name, [, good, bad]] of Object.entries(cases)) {
    assert.deepEqual(
      [name, (await call(name, { n: good })).status, (await call(name, { n: bad })).status],
      [name, 'done', 'invalid'],
    );
  }
});

test('a schema that cannot be evaluated leaves its tool callable', async (t) => {
  const schemas = [
    { $ref: '#/missing' },
    { pattern: '(?P<name>x' },
    { $ref: '#/properties/n' },
    { type: 'str' },
    { pattern: '^(\\w+\\s?)+$' },
    { format: 'uri' },
  ];
  const tools = schemas.map((n, index) => ({ name: `tool${index}`, inputSchema: object({ n }) }));
  const { call } = await setUp(t, { config: { tools }, always: 'once' });
  for (const { name } of tools) assert.equal((await call(name, { n: `${'text'.repeat(20)}!` })).status, 'done', name);
});

test('a problem names its place, and formats count only on request', async () => {
  const schema = object({ 'a/b 名': { items: object({ mail: { format: 'email' } }) } });
  const value = { 'a/b 名': [{ mail: 'nobody' }] };
  assert.deepEqual((await compileSchema(schema))(value), []);
  const problems = (await compileSchema(schema, { formats: true }))(value);
  assert.deepEqual(
    problems.map(({ path }) => path),
    [['a/b 名', '0', 'mail']],
  );
});

test('arguments are prefilled with what is required or has a default', () => {
  const schema = object(
    {
      city: { type: 'string' },
      days: { type: 'integer', minimum: 1 },
      mode: { enum: ['rail', 'air'] },
      limit: { type: 'number', default: 10 },
      note: { anyOf: [{ type: 'string' }, { type: 'null' }], default: null },
      stop: { $ref: '#/$defs/stop' },
    },
    {
      required: ['city', 'days', 'mode', 'stop'],
      $defs: { stop: object({ done: { type: 'boolean' }, next: { $ref: '#/$defs/stop' } }, { required: ['done'] }) },
    },
  );
  assert.deepEqual(exampleAt(schema), { city: '', days: 1, mode: 'rail', limit: 10, stop: { done: false } });
  assert.deepEqual(outlineAt(schema, ['stop', 'next', 'done']).suggestions, [false, true]);
  assert.ok(JSON.stringify(exampleAt(object({ self: { $ref: '#' } }, { required: ['self'] }))).length < 100);
});

test('a summary keeps both ends of a long value and every short one, and says that it is shortened', () => {
  assert.deepEqual(summarizeArguments({ a: 17, b: 'x\u202ey' }), { text: 'a: 17, b: "x\\u202ey"', shortened: false });
  const { text, shortened } = summarizeArguments({ script: `first\n${'ok\n'.repeat(2000)}last`, force: true });
  assert.match(text, /^script: "first.* … .*last", force: true$/);
  assert.ok(shortened && text.length < 700);
  assert.ok(summarizeArguments(Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`k${n}`, n]))).shortened);
});
