import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runSuite } from '../../model/suite';
import { TOUR_SUITE } from '../../model/tour-tasks';
import { callDelta, stream } from '../../servers/model-endpoint.mjs';
import { modelOn } from './local-model';

test('a task is right only when the right call, with the right arguments, reaches its server', async (t) => {
  const script = [
    ['add', '{"a":25,"b":17}'],
    ['add', '{"a":40,"b":2}'],
    ['greet', '{"name":"42"}'],
    ['add', '{"a":17}'],
  ];
  const { model } = await modelOn(t, ({ body }, response) => {
    const [tool, args] = script.shift() ?? [];
    const name = body.tools.map((offered) => offered.function.name).find((alias) => alias.endsWith(tool));
    stream(response, [tool ? callDelta({}, name, args) : { content: 'It is 42.' }]);
  });
  const verdicts = [];
  const tasks = script.map(() => TOUR_SUITE.tasks[0]);
  for await (const verdict of runSuite(t, { ...TOUR_SUITE, tasks }, model)) verdicts.push(verdict);
  assert.deepEqual(
    verdicts.map(({ right }) => right),
    [true, false, false, false],
  );
  assert.equal(verdicts[0].alone, true);
  assert.ok(verdicts.every(({ offered, attempted }) => offered && attempted));
  assert.equal(verdicts[3].outcome, 'no call (answered): It is 42.');
});
