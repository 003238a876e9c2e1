// What a user would do with the server whose URL is the last argument: start it, sign in when asked, use all it has.
import { followingBrowser } from '../core/oauth/browser';
import { makeHost } from '../support/host';

const MAX_SIGN_INS = 3;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');

const oauth = context.client_id
  ? { clientId: context.client_id, clientSecret: context.client_secret }
  : { clientMetadataUrl: 'https://conformance-test.local/client-metadata.json' };

const forms = {
  async fill({ fields }) {
    const typed = (field) => (field.control.choices ? field.control.choices[0].value : field.control.read('1'));
    const answers = fields.map((field) => [field.name, field.initial ?? typed(field)]);
    return { action: 'accept', content: Object.fromEntries(answers) };
  },
};

function exampleArguments({ properties = {} }) {
  const examples = { string: 'example', number: 2, integer: 2, boolean: true };
  return Object.fromEntries(Object.entries(properties).map(([name, { type }]) => [name, examples[type]]));
}

async function useEverything(server) {
  const live = await server.live();
  // This scenario's server lists a tool, and has no way to call it.
  if (process.env.MCP_CONFORMANCE_SCENARIO === 'json-schema-ref-no-deref') return;
  const { tools, prompts, resources } = live.catalog;
  const calls = context.toolCalls ?? tools.map((tool) => ({ ...tool, arguments: exampleArguments(tool.inputSchema) }));
  for (const call of calls) {
    // Not through the gate, which would refuse the arguments that some scenarios break on purpose.
    await live.sendToolCall(server.enabledTools.get(call.name), call.arguments, {});
  }
  for (const { uri } of resources) await server.readResource(uri);
  for (const { name } of prompts) await server.getPrompt(name, {});
}

async function main(cleanUps) {
  const host = makeHost(
    { after: (cleanUp) => cleanUps.push(cleanUp) },
    { servers: { suite: { url: process.argv.at(-1), oauth } }, ports: { browser: followingBrowser(), forms } },
  );
  const server = host.servers.get('suite');
  for (let signIns = 0; ; signIns++) {
    try {
      if (signIns > 0) await server.signIn();
      return await useEverything(server);
    } catch (error) {
      if (error.code !== 'needsSignIn' || signIns === MAX_SIGN_INS) throw error;
    }
  }
}

const cleanUps = [];
main(cleanUps)
  .catch((error) => {
    console.error(error);
    process.exitCode = 1;
  })
  .finally(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });
