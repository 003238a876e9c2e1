import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RpcError } from '../../../src/core/connection/errors';
import { MAX_LIST_ITEMS } from '../../../src/core/connection/limits';
import { Listing } from '../../../src/core/connection/listing';
import { failure, serve } from './support';

const OBJECT = { type: 'object' };
const tool = (name) => ({ name, inputSchema: OBJECT });
const names = ({ items }) => items.map((item) => item.name);

for (const era of ['legacy', 'modern']) {
  test(`lists of a ${era} server`, async (suite) => {
    const { connection, server } = await serve(suite, { era });
    const listFrom = (result, list = 'tools', method = `${list}/list`) => {
      server.change({ on: { [method]: [{ result }] } });
      return connection.list(list);
    };

    await suite.test('many pages give every item once', async () => {
      server.change({ tools: { count: 300 }, pageSize: 2 });
      assert.deepEqual(
        names(await connection.list('tools')),
        Array.from({ length: 300 }, (_, n) => `tool_${n}`),
      );
    });

    await suite.test('5,000 tools and 50,000 resources fit on one page', async () => {
      server.change({ tools: { count: 5000 }, resources: { count: 50_000 }, pageSize: undefined });
      const lists = await Promise.all([connection.list('tools'), connection.list('resources')]);
      assert.deepEqual(
        lists.map(({ items, notes }) => [items.length, notes]),
        [
          [5000, []],
          [50_000, []],
        ],
      );
    });

    await suite.test('a repeating, null or empty cursor ends, with or without cache fields', async () => {
      for (const nextCursor of ['again', null, '']) {
        assert.deepEqual(await listFrom({ tools: [tool('a')], nextCursor }), { items: [tool('a')], notes: [] });
      }
    });

    await suite.test('a bad tool is mended or left out, with the reason, and the rest stay', async () => {
      const schema = { type: 'object', properties: { a: { type: 'string', default: null } } };
      const { items, notes } = await listFrom({
        tools: [
          { name: 'good', inputSchema: schema },
          { inputSchema: OBJECT },
          null,
          { name: 'bare' },
          {
            name: 'nulls',
            description: null,
            annotations: { title: null, readOnlyHint: true },
            inputSchema: { ...OBJECT, required: null },
          },
          { name: 'untyped', inputSchema: { properties: schema.properties } },
          { name: 'snake', input_schema: schema },
          { name: 'array', inputSchema: { type: 'array' } },
          { name: 'deep', inputSchema: JSON.parse(`${'{"not":'.repeat(300)}{}${'}'.repeat(300)}`) },
          tool('good'),
        ],
      });
      assert.deepEqual(items, [
        { name: 'good', inputSchema: schema },
        tool('bare'),
        { ...tool('nulls'), annotations: { readOnlyHint: true } },
        { name: 'untyped', inputSchema: schema },
        { name: 'snake', input_schema: schema, inputSchema: schema },
      ]);
      assert.deepEqual(
        notes.map(({ item, action, reason }) => `${item} ${action}: ${reason}`),
        [
          '#2 omitted: It has no "name".',
          '#3 omitted: It has no "name".',
          'bare mended: It has no input schema, so it accepts any arguments.',
          'nulls mended: Null or invalid, so ignored: description, inputSchema.required, annotations.title.',
          'untyped mended: Its input schema was given "type": "object".',
          'snake mended: Its input schema was read from "input_schema".',
          'array omitted: Its input schema does not describe an object.',
          'deep omitted: It is nested deeper than the limit of 256 levels.',
          'good omitted: An earlier item has the same "name".',
        ],
      );
    });

    await suite.test('resources and prompts are mended too', async () => {
      const resources = await listFrom({ resources: [{ uri: 'x://a', size: 'big' }, { name: 'lost' }] }, 'resources');
      assert.deepEqual(resources.items, [{ uri: 'x://a', name: 'x://a' }]);
      const prompts = await listFrom(
        { prompts: [{ name: 'p', arguments: [{}, { name: 'a', required: null }] }] },
        'prompts',
      );
      assert.deepEqual(prompts.items, [{ name: 'p', arguments: [{ name: 'a' }] }]);
    });

    await suite.test('a list that is null or not implemented is empty, and one that is no list fails', async () => {
      assert.deepEqual(names(await listFrom({ tools: null })), []);
      await failure(listFrom({ tools: 'many' }), 'serverError', /"tools" is not a list/);
      server.change({ on: { 'resources/templates/list': [{ error: { code: -32601, message: 'No' } }] } });
      assert.deepEqual(names(await connection.list('templates')), []);
    });
  });
}

test('a list without its capability is not asked for', async (t) => {
  const { connection, server } = await serve(t, { capabilities: { tools: {} }, prompts: { count: 1 } });
  assert.deepEqual([names(await connection.list('prompts')), server.received('prompts/list')], [[], []]);
});

test('an empty cursor that the server refuses ends the list', async () => {
  const request = async (_, { cursor }) => {
    if (cursor === '') throw new RpcError(-32602, 'Invalid cursor');
    return { prompts: [{ name: 'only' }], nextCursor: '' };
  };
  assert.deepEqual(names(await new Listing('prompts', false).collect(request)), ['only']);
});

test('endless pages end', async () => {
  let page = 0;
  const collect = (prompts) =>
    new Listing('prompts', false).collect(async () => ({ prompts: prompts(), nextCursor: `${page++}` }));
  assert.deepEqual(names(await collect(() => [{ name: 'same' }])), ['same']);
  const full = () => Array.from({ length: MAX_LIST_ITEMS / 4 }, (_, n) => ({ name: `${page}-${n}` }));
  await failure(collect(full), 'limit', /limit of 200000 items/);
});
