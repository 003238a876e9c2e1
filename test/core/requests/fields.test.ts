import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fieldsOf } from '../../../src/core/requests/fields';

const fieldOf = (property, required = []) => fieldsOf({ type: 'object', properties: { x: property }, required })[0];

test('typed text is read and checked as its type says', () => {
  for (const [property, good, bad] of [
    [{ type: 'integer', minimum: 0, maximum: 10 }, { 0: 0, ' 10 ': 10, '７': 7 }, ['-1', '11', '1.5', ' ', '0x1', 'a']],
    [{ type: 'integer' }, { '-3': -3 }, ['9007199254740993']],
    [{ type: 'number' }, { '.5': 0.5, '1e3': 1000 }, ['1,5', '1.2.3', 'Infinity', '1e999', '.']],
    [{ type: 'string', minLength: 2, maxLength: 3 }, { '😀😀😀': '😀😀😀', ' a': ' a' }, ['😀', 'abcd']],
    [{ type: 'string', format: 'email' }, { ' a@example.com ': 'a@example.com' }, ['a', 'a@', 'a b@example.com']],
    [{ type: 'string', format: 'uri' }, { 'urn:x:1': 'urn:x:1' }, ['example.com']],
    [{ type: 'string', format: 'date' }, { '2028-02-29': '2028-02-29' }, ['2027-02-29', '1/2/2027']],
    [{ type: 'string', format: 'date-time' }, { '2030-01-31T09:30:00Z': '2030-01-31T09:30:00Z' }, ['2030-01-31']],
  ]) {
    const field = fieldOf(property);
    for (const [typed, value] of Object.entries(good)) {
      assert.equal(field.control.read(typed), value);
      assert.equal(field.problemWith(value), undefined, typed);
    }
    assert.ok(field.hint);
    for (const typed of bad) assert.equal(field.problemWith(field.control.read(typed)), field.hint, typed);
  }
});

test('a hint states the bounds, zero included', () => {
  assert.equal(fieldOf({ type: 'integer', minimum: 0, maximum: 9 }).hint, 'Enter a whole number, from 0 to 9.');
  assert.equal(fieldOf({ type: 'number', maximum: 0 }).hint, 'Enter a number, at most 0.');
  assert.equal(fieldOf({ type: 'string', minLength: 4, maxLength: 4 }).hint, 'Use exactly 4 characters.');
});

test('a choice takes only what it offers', () => {
  const one = fieldOf({ type: 'string', oneOf: [{ const: 'a', title: 'First' }] });
  assert.equal(one.problemWith('a'), undefined);
  assert.ok(one.problemWith('First'));

  const many = fieldOf({ type: 'array', items: { type: 'string', enum: ['a', 'b', 'c'] }, minItems: 1, maxItems: 2 });
  assert.equal(many.problemWith(['a', 'c']), undefined);
  for (const value of [[], ['a', 'b', 'c'], ['d'], 'a']) assert.equal(many.problemWith(value), 'Choose from 1 to 2.');
});

test('only a required field must be answered, and "no" is an answer', () => {
  assert.equal(fieldOf({ type: 'boolean' }).problemWith(undefined), undefined);
  assert.equal(fieldOf({ type: 'boolean' }, ['x']).problemWith(undefined), 'An answer is required.');
  assert.equal(fieldOf({ type: 'boolean' }, ['x']).problemWith(false), undefined);
});
