import { parseArgs } from 'node:util';
import { messageOf } from '../../src/core/base/errors';
import { oneLine } from '../../src/core/base/text';
import { listEndpointModels, tryModel } from '../../src/core/models/discovery';
import { EndpointModel } from '../../src/core/models/endpoint-model';
import { readKey } from '../../src/core/models/keys';
import { readModelEntry } from '../../src/core/models/settings';
import { scratchFolder } from '../support/host';
import { catalogSuite } from './catalog-tasks';
import { runSuite } from './suite';
import { TOUR_SUITE } from './tour-tasks';

const USAGE = `Usage: npm run test:model -- --url URL --model NAME [--catalog FOLDER [--tasks N]] [--context TOKENS] [--output TOKENS]
A key is read from MCP_HOST_MODEL_KEY.`;

async function connect({ url, model, context, output }) {
  const key = readKey(process.env.MCP_HOST_MODEL_KEY ?? '');
  const { signal } = new AbortController();
  const entry = { url, model, maxOutputTokens: Number(output) };
  const listed = await listEndpointModels({ url: readModelEntry(model, { url, model }).url, key }, signal);
  const contextWindow = context ? Number(context) : listed?.find(({ id }) => id === model)?.contextWindow;
  const settings = readModelEntry(model, { ...entry, contextWindow });
  if (!(await tryModel(settings, key, signal)).tools) throw new Error(`${model} cannot call tools.`);
  return new EndpointModel(settings, { endpoint: async () => ({ url: settings.url, key }) });
}

async function score(scope, suite, model) {
  const verdicts = [];
  for await (const verdict of runSuite(scope, suite, model)) {
    console.log(`${verdict.right ? 'right' : 'wrong'}  ${oneLine(verdict.text, 60)}\n       ${verdict.outcome}`);
    verdicts.push(verdict);
  }
  const count = (field) => verdicts.filter((verdict) => verdict[field]).length;
  return (
    `${suite.name}: ${count('right')} of ${verdicts.length} tasks ended in the right call, ${count('alone')} with no other call beside it. ` +
    `A right tool was offered in ${count('offered')}; the model tried a call in ${count('attempted')} and searched in ${count('searched')}.`
  );
}

async function main(scope) {
  const text = { type: 'string' };
  const options = {
    url: text,
    model: text,
    catalog: text,
    tasks: text,
    context: text,
    output: { ...text, default: '1024' },
  };
  const { values } = parseArgs({ options });
  if (!values.url || !values.model) throw new Error(USAGE);
  const suites = [
    TOUR_SUITE,
    ...(values.catalog ? [catalogSuite(values.catalog, scratchFolder(scope), Number(values.tasks ?? Infinity))] : []),
  ];
  const model = await connect(values);
  const scores = [];
  for (const suite of suites) scores.push(await score(scope, suite, model));
  console.log(`\n${model.name}, ${model.settings.contextWindow} tokens of context\n${scores.join('\n')}`);
}

const cleanups = [];
main({ after: (cleanup) => cleanups.push(cleanup) })
  .catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  })
  .finally(async () => {
    for (const cleanup of cleanups) await cleanup();
  });
