// A server that does next to nothing, so that the client is what gets measured.
// Usage: server.mjs '{ "name": "x", "tools": 5000, "prompts": 0, "resources": 0, "folders": 0 }'
import { createInterface } from 'node:readline';

const { name, tools = 0, prompts = 0, resources = 0, folders = 0 } = JSON.parse(process.argv[2]);
const VERBS = 'get list create update delete search export sync archive convert validate merge'.split(' ');
const NOUNS = 'invoice ticket branch calendar playlist shipment dataset forecast contact recipe sensor'.split(' ');
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function tool(index) {
  const [verb, noun] = [VERBS[index % VERBS.length], NOUNS[index % NOUNS.length]];
  const text = (description) => ({ type: 'string', description });
  return {
    name: `${verb}_${noun}_${index}`,
    description: `Use this to ${verb} one ${noun} in area${index.toString(36)}. It returns the ${noun} with its owner, its state and the time of its last change.`,
    inputSchema: {
      type: 'object',
      properties: {
        id: text(`The id of the ${noun}`),
        filter: text(`Limits what to ${verb}`),
        limit: { type: 'integer' },
      },
      required: ['id'],
    },
  };
}

const sized = {
  name: 'sized',
  description: 'Returns that many bytes.',
  inputSchema: { type: 'object', properties: { bytes: { type: 'number' } } },
};
const textOf = (bytes) => 'A line of ordinary text, as a log has.\n'.repeat(Math.ceil(bytes / 39));
const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    serverInfo: { name, version: '1' },
    capabilities: { tools: {}, ...(prompts && { prompts: {} }), ...(resources && { resources: {} }) },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: [sized, ...times(tools, tool)] }),
  'tools/call': ({ arguments: { bytes } }) => ({ content: [{ type: 'text', text: textOf(bytes) }] }),
  'prompts/list': () => ({
    prompts: times(prompts, (index) => ({ name: `${name}_prompt${index}`, description: 'A prompt' })),
  }),
  'resources/templates/list': () => ({ resourceTemplates: [] }),
  'resources/list': () => ({
    resources: times(resources, (index) => ({
      uri: `file:///data/${folders ? `folder${index % folders}/` : ''}note${index}.md`,
      name: `note${index}`,
      mimeType: 'text/markdown',
    })),
  }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: textOf(Number(uri.match(/^bytes:(\d+)/)?.[1] ?? 100)) }] }),
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined || !method) return;
  const reply = answers[method]
    ? { result: answers[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...reply })}\n`);
});
