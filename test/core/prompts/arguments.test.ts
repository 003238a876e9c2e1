import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseArguments, quoteValue } from '../../../src/core/prompts/arguments';

const declare = (...names) => names.map((name) => ({ name: name.replace('?', ''), required: !name.endsWith('?') }));
const TRIP = declare('city', 'days');

for (const [text, declared, values, rest = ''] of [
  ['city=巴黎 days=3', TRIP, { city: '巴黎', days: '3' }],
  ['days=3 City=Paris', TRIP, { city: 'Paris', days: '3' }],
  ['Paris 3', TRIP, { city: 'Paris', days: '3' }],
  ['"two words" days=3', TRIP, { city: 'two words', days: '3' }],
  ['days=3 "New York"', TRIP, { city: 'New York', days: '3' }],
  ['New York days=3', TRIP, { city: 'New York', days: '3' }],
  ['city=“New York”　days＝3', TRIP, { city: 'New York', days: '3' }],
  ["city='s-Hertogenbosch days=3", TRIP, { city: "'s-Hertogenbosch", days: '3' }],
  ['city="say \\"hi\\"" days=3', TRIP, { city: 'say "hi"', days: '3' }],
  ['city=Paris, days=3', TRIP, { city: 'Paris', days: '3' }],
  ['city="New York", days=3', TRIP, { city: 'New York', days: '3' }],
  ['"New York", 3', TRIP, { city: 'New York', days: '3' }],
  ['New York, days=3', TRIP, { city: 'New York', days: '3' }],
  ['city=巴黎，days=3', TRIP, { city: '巴黎', days: '3' }],
  ['city=Paris,Rome days=3', TRIP, { city: 'Paris,Rome', days: '3' }],
  ['city = "New York" days = 3 so x = 1, y = 2', TRIP, { city: 'New York', days: '3' }, 'so x = 1, y = 2'],
  ['city= days=3', TRIP, { city: '', days: '3' }],
  ["city=Paris days=3 don't fly,\n  and  walk", TRIP, { city: 'Paris', days: '3' }, "don't fly,\n  and  walk"],
  ['Paris 3 keep it cheap', TRIP, { city: 'Paris', days: '3' }, 'keep it cheap'],
  ['city=Paris keep it cheap', TRIP, { city: 'Paris' }, 'keep it cheap'],
  ['city=Paris city=Rome days=1', TRIP, { city: 'Paris', days: '1' }, 'city=Rome'],
  ['https://h/?a=b 3', TRIP, { city: 'https://h/?a=b', days: '3' }],
  ['Austin TX', declare('city', 'state?'), { city: 'Austin', state: 'TX' }],
  ['Austin what should I wear', declare('city', 'state?'), { city: 'Austin' }, 'what should I wear'],
  ['why is "x=1" code=slow?', declare('code'), { code: 'why is "x=1" code=slow?' }],
  ['code = f(a, b)', declare('code'), { code: 'code = f(a, b)' }],
  ['"the parser" and be brief', declare('topic'), { topic: 'the parser' }, 'and be brief'],
  ['path="C:\\my dir\\"', declare('path'), { path: 'C:\\my dir\\' }],
  ['anything at all', [], {}, 'anything at all'],
  ['', TRIP, {}],
]) {
  test(`reads ${JSON.stringify(text)}`, () => assert.deepEqual(parseArguments(text, declared), { values, rest }));
}

test('a misspelt name is reported, and never taken as a value', () => {
  assert.deepEqual(parseArguments('cty=Paris days=3', TRIP), {
    values: { days: '3' },
    rest: 'cty=Paris',
    unknownName: 'cty',
  });
});

test('a quoted value reads back unchanged, and the text after it is kept', () => {
  const value = fc.string({ unit: fc.constantFrom(...`ab, 巴"'“”=`) });
  fc.assert(
    fc.property(value, value, (city, days) => {
      const parsed = parseArguments(`city=${quoteValue(city)} days=${quoteValue(days)} and so on`, TRIP);
      assert.deepEqual(parsed, { values: { city, days }, rest: 'and so on' });
    }),
    { seed: 7, numRuns: 500 },
  );
});
