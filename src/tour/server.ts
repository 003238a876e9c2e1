import { fileURLToPath } from 'node:url';
import { completable } from '@modelcontextprotocol/sdk/server/completable.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';

const HANDBOOK = `# Travel handbook

- Book trains for journeys under four hours, and economy flights otherwise.
- A hotel may cost up to 180 euros a night.
- Meals are covered up to 60 euros a day.
- Hand in receipts within 14 days of your return.
`;
const CITIES = ['Lisbon', 'London', 'Nairobi', 'Paris', 'Prague', 'Shanghai', 'Tokyo'];
// A person answers these requests, and the SDK would give up on them after a minute.
const PATIENT = { timeout: 60 * 60 * 1000 };

const tour = new McpServer(
  { name: 'tour', title: 'MCP Host tour', version: '1.0.0' },
  { instructions: 'A small server for trying things out. Use add for sums.' },
);

function answer(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}

tour.registerTool(
  'add',
  {
    description: 'Add two numbers.',
    inputSchema: { a: z.number().describe('The first number'), b: z.number().describe('The second number') },
    annotations: { readOnlyHint: true },
  },
  ({ a, b }) => answer(`${a} + ${b} = ${a + b}`),
);

tour.registerTool(
  'greet',
  { description: 'Greet someone by name.', inputSchema: { name: z.string().describe('Who to greet') } },
  ({ name }) => answer(`Hello, ${name}!`),
);

tour.registerTool('list_roots', { description: 'List the workspace folders that this server may use.' }, async () => {
  const { roots } = await tour.server.listRoots();
  return answer(roots.map((root) => fileURLToPath(root.uri)).join('\n') || 'No folder is open.');
});

tour.registerTool(
  'suggest_destination',
  {
    description: "Ask the user's model to suggest a city for an interest.",
    inputSchema: { interest: z.string().describe('What the traveller enjoys') },
  },
  async ({ interest }, { signal }) => {
    const text = `Suggest one city for someone who enjoys ${interest}. Answer in one sentence.`;
    const { content } = await tour.server.createMessage(
      { messages: [{ role: 'user', content: { type: 'text', text } }], maxTokens: 200 },
      { ...PATIENT, signal },
    );
    return { content: [content] };
  },
);

tour.registerTool('choose_meal', { description: 'Ask the user to choose a meal in a form.' }, async ({ signal }) => {
  const styles = [
    { const: 'buffet', title: 'Buffet' },
    { const: 'plated', title: 'Plated' },
  ];
  const { action, content } = await tour.server.elicitInput(
    {
      message: 'How should dinner be served?',
      requestedSchema: {
        type: 'object',
        properties: { meal: { type: 'string', title: 'Meal', oneOf: styles } },
        required: ['meal'],
      },
    },
    { ...PATIENT, signal },
  );
  return answer(action === 'accept' ? `Dinner will be ${String(content?.meal)}.` : `No meal was chosen (${action}).`);
});

tour.registerResource(
  'handbook',
  'docs://handbook',
  { description: 'A short travel policy', mimeType: 'text/markdown' },
  (uri) => ({ contents: [{ uri: uri.href, mimeType: 'text/markdown', text: HANDBOOK }] }),
);

tour.registerPrompt(
  'plan_trip',
  {
    description: 'Plan a trip to a city',
    argsSchema: {
      city: completable(z.string().describe('Where to go'), (typed) =>
        CITIES.filter((city) => city.toLowerCase().startsWith(typed.toLowerCase())),
      ),
      days: z.string().describe('How many days to stay'),
    },
  },
  ({ city, days }) => {
    const text = `Plan a ${days}-day trip to ${city}. Follow the travel handbook if it is attached, and add up the costs with the add tool.`;
    return { messages: [{ role: 'user', content: { type: 'text', text } }] };
  },
);

void tour.connect(new StdioServerTransport());
