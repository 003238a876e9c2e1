import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { MASK, Redactor } from '../../../src/core/base/redactor';
import { shorten } from '../../../src/core/base/text';

const SEEDED = { seed: 20260728, numRuns: 500 };
const secrets = fc.string({ unit: fc.constantFrom(...'abXY01"\\/+%&=é密😀$.'), minLength: 8, maxLength: 20 });

function knowing(...values) {
  const redactor = new Redactor();
  for (const value of values) redactor.add(value);
  return redactor;
}

test('a secret is masked whole, plain or encoded, and the text around it stays', () => {
  const inJson = (text) => JSON.stringify(text).slice(1, -1);
  const inForm = (text) => new URLSearchParams({ k: text }).toString().slice(2);
  const encodings = fc.constantFrom(String, inJson, (text) => inJson(inJson(text)), encodeURIComponent, inForm);
  const prose = fc.string({ unit: fc.constantFrom(...'ghijk \n:') });
  fc.assert(
    fc.property(secrets, encodings, prose, prose, (secret, encode, before, after) => {
      assert.equal(knowing(secret).text(before + encode(secret) + after), before + MASK + after);
    }),
    SEEDED,
  );
});

test('a secret that was cut short before it was masked does not show its start', () => {
  fc.assert(
    fc.property(secrets, fc.nat(), (secret, seed) => {
      const kept = 7 + (seed % (secret.length - 7));
      const shown = knowing(secret).text(shorten(`key: ${secret} and more`, 'key: '.length + kept + 1));
      assert.equal(shown.replace('\ufffd', ''), `key: ${MASK}…`);
    }),
    SEEDED,
  );
  assert.equal(knowing('Starting-42').text('Starting up…'), 'Starting up…');
});

test('secrets that overlap leave no piece of either, in any order', () => {
  fc.assert(
    fc.property(secrets, secrets, secrets, fc.boolean(), (head, shared, tail, reversed) => {
      const known = [shared, head + shared, shared + tail];
      assert.equal(knowing(...(reversed ? known.toReversed() : known)).text(`<${head}${shared}${tail}>`), `<${MASK}>`);
    }),
    SEEDED,
  );
});

test('JSON loses a secret wherever it stands, and is untouched without one', () => {
  const secret = 'sk-live-0123456789';
  const redactor = knowing(secret);
  const texts = fc.oneof(
    fc.string(),
    fc.string().map((text) => text + secret),
  );
  const values = fc.anything({ key: texts, values: [texts, fc.integer(), fc.constant(null)], maxDepth: 3 });
  fc.assert(
    fc.property(values, (value) => {
      const original = JSON.stringify(value);
      const masked = redactor.json(value);
      assert.equal(JSON.stringify(masked), original.replaceAll(secret, MASK));
      assert.equal(masked === value, !original.includes(secret));
      assert.equal(JSON.stringify(value), original);
    }),
    SEEDED,
  );
});

test('short values do not shred ordinary text', () => {
  const redactor = knowing('', '1', 'on', '    ', 'pass', '123456');
  assert.equal(redactor.text('1 passenger on    board'), '1 passenger on    board');
  assert.equal(redactor.text('user:pass@host a\\npass'), `user:${MASK}@host a\\n${MASK}`);
  assert.deepEqual(redactor.json({ pin: 123456, n: 1 }), { pin: MASK, n: 1 });
});

test('a key is masked a line at a time, and a pasted line break does not matter', () => {
  const redactor = knowing('BEGIN\r\nMIIEvQIBADANBgkqhkiG9w0B\r\nEND', 'token-123\n');
  assert.equal(redactor.text('BEGIN MIIEvQIBADANBgkqhkiG9w0B token-123.'), `BEGIN ${MASK} ${MASK}.`);
});
