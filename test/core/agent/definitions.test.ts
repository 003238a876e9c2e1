import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { isAliasOf, toolAlias } from '../../../src/core/agent/aliases';
import { offeredTool, serverTokens, toolTokens } from '../../../src/core/agent/offered-tool';
import { adaptSchema } from '../../../src/core/agent/schema';
import { call, makeChat, names, results } from './chat';
import { LEGAL_NAME, providerFaults } from './provider-rules';

const object = (properties, rest) => ({ type: 'object', properties, ...rest });
const STRING = { type: 'string' };

test('aliases are legal and never collide', () => {
  const piece = fc.constantFrom('a', 'b', '_', '__', '-', '.', '/', ' ', '1', '查', '询', 'é', 'x'.repeat(30));
  const name = fc.oneof(fc.string({ unit: piece, maxLength: 4 }), fc.string({ unit: 'binary', maxLength: 80 }));
  const owners = new Map();
  const claim = (server, tool) => {
    const alias = toolAlias(server, tool);
    assert.match(alias, LEGAL_NAME);
    assert.ok(alias.includes('_') && isAliasOf(alias, server, tool));
    assert.deepEqual(owners.get(alias) ?? [server, tool], [server, tool]);
    owners.set(alias, [server, tool]);
    return alias;
  };
  fc.assert(
    fc.property(name, name, (server, tool) => {
      const alias = claim(server, tool);
      // Every other pair of names that would spell this alias if it were simply joined.
      for (const { index } of alias.matchAll(/_/g)) {
        for (const gap of [1, 2]) claim(alias.slice(0, index), alias.slice(index + gap));
      }
    }),
    { seed: 6, numRuns: 2000 },
  );
});

test('ordinary names stay readable', () => {
  assert.equal(toolAlias('files', 'read_file'), 'files_read_file');
  assert.equal(toolAlias('my_files', 'read-file'), 'my_files__read-file');
  assert.match(toolAlias('My Files', 'read_file'), /^My_Files__\w{12}__read_file$/);
});

test('tools with awkward names are all callable, under their real names', async (t) => {
  const real = ['a.b/c', 'a_b_c', '查询', '删除', `${'x'.repeat(64)}1`, `${'x'.repeat(64)}2`];
  const chat = await makeChat(t, { '12306 站': { tools: real.map((name) => ({ name })) } });
  const { requests, events } = await chat.ask([(request) => names(request).map((name) => call(name))]);
  const called = chat.fixtures['12306 站'].received('tools/call').map(({ params }) => params.name);
  assert.deepEqual(called.toSorted(), real.toSorted());
  assert.deepEqual(events.flatMap((event) => event.tool ?? []).toSorted(), real.toSorted());
  assert.ok(requests[0].tools.some(({ description }) => description.includes('查询')));
});

const NODE = object(
  { name: STRING, children: { type: 'array', items: { $ref: '#/$defs/node' } } },
  { required: ['name'] },
);
const SCHEMAS = {
  'an array without items': [object({ list: { type: 'array', maxItems: 2 } }), { list: [1, 'a'] }, { list: 1 }],
  $ref: [
    object({ to: { $ref: '#/definitions/a~1b' } }, { definitions: { 'a/b': { enum: ['x', 'y'] } } }),
    { to: 'x' },
    { to: 'z' },
  ],
  recursion: [
    object({ tree: { $ref: '#/$defs/node' } }, { $defs: { node: NODE } }),
    { tree: { name: 'a', children: [{ name: 'b', children: [{ name: 'c' }] }] } },
    { tree: { name: 'a', children: [{ name: 'b', children: [{}] }] } },
  ],
  'anyOf at the root': [
    {
      type: 'object',
      anyOf: [
        object({ id: { type: 'integer' } }, { required: ['id'] }),
        object({ url: STRING }, { required: ['url'] }),
      ],
    },
    { url: 'u' },
    {},
  ],
  'a property that is true': [object({ any: true, none: false }), { any: { a: [1] } }, { none: 1 }],
  'const and a list of types': [
    object({ v: { const: 2 }, n: { type: ['integer', 'string', 'null'] } }),
    { v: 2, n: 'a' },
    { v: 3 },
  ],
  'draft-04': [
    object(
      { n: { type: 'number', minimum: 0, exclusiveMinimum: true } },
      { $schema: 'http://json-schema.org/draft-04/schema#' },
    ),
    { n: 1 },
    { n: 0 },
  ],
  'draft-07': [
    object(
      { pair: { type: 'array', items: [STRING, { type: 'number' }] } },
      { $schema: 'http://json-schema.org/draft-07/schema#' },
    ),
    { pair: ['a', 1] },
    { pair: [1, 'a'] },
  ],
  '2020-12': [
    object(
      { pair: { type: 'array', prefixItems: [STRING, { type: 'number' }] } },
      { $schema: 'https://json-schema.org/draft/2020-12/schema' },
    ),
    { pair: ['a', 1] },
    { pair: [1, 'a'] },
  ],
};

test('every provider accepts the schema, and arguments are checked against the original', async (t) => {
  const cases = Object.entries(SCHEMAS);
  const chat = await makeChat(t, {
    s: { tools: cases.map(([, [inputSchema]], n) => ({ name: `t${n}`, inputSchema })) },
  });
  for (const [n, [title, [, good, bad]]] of cases.entries()) {
    await t.test(title, async () => {
      const { requests } = await chat.ask([[call(`s_t${n}`, good), call(`s_t${n}`, bad)]]);
      const { inputSchema } = requests[0].tools.find(({ name }) => name === `s_t${n}`);
      assert.deepEqual(new Validator(inputSchema).validate(good).errors, []);
      assert.ok(Object.keys(good).every((key) => key in inputSchema.properties));
      assert.ok(results(requests[1])[0].includes(`>\n${JSON.stringify(good)}\n<`));
      assert.match(results(requests[1])[1], /not valid/);
    });
  }
});

test('property names that a provider refuses are renamed, and sent back as they were', async (t) => {
  const inputSchema = object(
    { 城市: STRING, rows: { type: 'array', items: object({ '$filter[]': STRING }) } },
    { required: ['城市'] },
  );
  const chat = await makeChat(t, { s: { tools: [{ name: 'find', inputSchema }] } });
  await chat.ask([
    ({ tools: [{ inputSchema: offered }] }) => {
      const [filter] = Object.keys(offered.properties.rows.items.properties);
      assert.match(offered.properties[offered.required[0]].description, /城市/);
      return call('s_find', { [offered.required[0]]: '巴黎', rows: [{ [filter]: 'x' }] });
    },
  ]);
  assert.deepEqual(chat.fixtures.s.received('tools/call')[0].params.arguments, {
    城市: '巴黎',
    rows: [{ '$filter[]': 'x' }],
  });
});

test('what a provider would refuse is said in words', () => {
  const { schema } = adaptSchema(
    object({
      note: { anyOf: [STRING, { type: 'null' }], default: null, title: 'Note', description: 'A note.' },
      owner: { type: ['string', 'null'], format: 'email' },
      level: { enum: [1, 2], default: 1 },
      mode: { oneOf: [{ const: 'a' }, { const: 'b' }] },
      both: { allOf: [object({ a: STRING }, { required: ['a'] }), object({ b: STRING })] },
    }),
  );
  assert.deepEqual(schema.properties, {
    note: { type: 'string', description: 'A note.' },
    owner: { type: 'string', description: '(format: "email") May be null.' },
    level: { type: 'number', description: 'One of: 1,2. (default: 1)' },
    mode: { type: 'string', enum: ['a', 'b'] },
    both: object({ a: STRING, b: STRING }, { required: ['a'] }),
  });
});

test('schemas that multiply when they are expanded stay small', () => {
  const level = (n) => object(Object.fromEntries([...'abcdefgh'].map((key) => [key, { $ref: `#/$defs/${n + 1}` }])));
  const references = { ...level(-1), $defs: Object.fromEntries(Array.from({ length: 30 }, (_, n) => [n, level(n)])) };
  let choices = STRING;
  for (let n = 0; n < 10; n++)
    choices = object({ next: choices }, { anyOf: [...'abcdefgh'].map((key) => ({ required: [key] })) });
  for (const schema of [references, choices]) assert.ok(JSON.stringify(adaptSchema(schema).schema).length < 300_000);
});

test('any schema at all comes out acceptable', () => {
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 1 }), tie('schema'), tie('schema'));
    const key = fc.constantFrom('a', 'b c', '名', '', '__proto__', 'constructor');
    const type = fc.constantFrom('string', 'integer', 'array', 'object', 'null', 'any', 'toString');
    const list = fc.array(inner, { maxLength: 2 });
    const keywords = {
      type: fc.oneof(type, fc.array(type, { maxLength: 3 })),
      description: fc.jsonValue({ maxDepth: 0 }),
      properties: fc.dictionary(key, inner, { maxKeys: 2 }),
      required: fc.oneof(fc.boolean(), fc.array(key, { maxLength: 2 })),
      items: fc.oneof(inner, list),
      enum: fc.array(fc.jsonValue({ maxDepth: 1 }), { maxLength: 3 }),
      anyOf: list,
      allOf: list,
      $ref: fc.constantFrom('#', '#/properties/a', '#/anyOf/0', '#/allOf/0', '#/%', '#none', 'other.json'),
    };
    return { schema: fc.record(keywords, { requiredKeys: [] }) };
  });
  fc.assert(
    fc.property(schema, (inputSchema) =>
      assert.deepEqual(providerFaults(offeredTool('s', { name: 't', inputSchema })), []),
    ),
    { seed: 6, numRuns: 300 },
  );
});

test("a server's cost is exact for a few tools, and close for thousands", () => {
  const tools = Array.from({ length: 3001 }, (_, n) => ({
    name: `t${n}`,
    description: 'word '.repeat(n % 97),
    inputSchema: object({}),
  }));
  const sum = (some) => some.reduce((total, tool) => total + toolTokens('s', tool), 0);
  for (const count of [0, 40]) assert.equal(serverTokens('s', tools.slice(0, count)), sum(tools.slice(0, count)));
  assert.ok(Math.abs(serverTokens('s', tools) / sum(tools) - 1) < 0.05);
});
