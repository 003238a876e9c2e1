import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planAdditions } from '../../../src/core/import/additions';
import { readPasted } from '../../../src/core/import/pasted';

function added(text) {
  const wanted = readPasted(text, {}).servers.map((server) => ({ ...server, origin: 'pasted' }));
  return planAdditions(wanted, { servers: [], secrets: ['mine'] });
}

const FILES = { command: 'npx', args: ['-y', '@acme/server-files@1'] };
const JSON_FILES = JSON.stringify(FILES);
const REMOTE = { url: 'https://mcp.acme.example/mcp?a=1&b=2' };

for (const [text, name, definition] of [
  ['npx -y @acme/server-files@1', 'files', FILES],
  ['```bash\n$ npx -y \\\n  @acme/server-files@1\n```', 'files', FILES],
  ['npx\u00a0-y \\   @acme/server-files@1 # latest', 'files', FILES],
  [JSON_FILES, 'files', FILES],
  [`"mine": ${JSON_FILES},`, 'mine', FILES],
  [`{ "mcpServers": { "mine": ${JSON_FILES}, } } // done`, 'mine', FILES],
  [`{ "mcp": { "inputs": [], "servers": { "mine": ${JSON_FILES} } } }`, 'mine', FILES],
  [`{ "context_servers": { "mine": ${JSON_FILES} } }`, 'mine', FILES],
  ['[mcp_servers.mine]\ncommand = "npx"\nargs = ["-y", "@acme/server-files@1"]', 'mine', FILES],
  ['claude mcp add --scope user mine -- npx -y @acme/server-files@1', 'mine', FILES],
  ['codex mcp add mine --env A=b=c npx -y @acme/server-files@1', 'mine', { ...FILES, env: { A: 'b=c' } }],
  [`claude mcp add-json mine '${JSON_FILES}'`, 'mine', FILES],
  [`code --add-mcp '${JSON.stringify({ name: 'mine', ...FILES })}'`, 'mine', FILES],
  [` ${REMOTE.url} `, 'acme', REMOTE],
  [`claude mcp add -t sse mine "${REMOTE.url}" -H "A: b"`, 'mine', { ...REMOTE, type: 'sse', headers: { A: 'b' } }],
  ['localhost:3000/mcp', 'local', { url: 'http://localhost:3000/mcp' }],
  ['A=1 uvx mcp-server-git $HOME', 'git', { command: 'uvx', args: ['mcp-server-git', '${HOME}'], env: { A: '1' } }],
  ['docker run -i -e A mcp/time', 'time', { command: 'docker', args: ['run', '-i', '-e', 'A', 'mcp/time'] }],
  ['node C:\\notes\\dist\\index.js', 'notes', { command: 'node', args: ['C:\\notes\\dist\\index.js'] }],
  ['{ "command": "x", "timeout": 60000 }', 'x', { command: 'x', timeout: 60 }],
  ['x ${secret:mine}', 'x', { command: 'x', args: ['${secret:mine}'] }],
  [
    '{ "command": "x", "args": ["${LEVEL}"], "env": { "LEVEL": "2" } }',
    'x',
    { command: 'x', args: ['$${LEVEL}'], env: { LEVEL: '2' } },
  ],
]) {
  test(`reads ${JSON.stringify(text)}`, () => {
    assert.deepEqual(added(text), [{ name, definition, secrets: new Map() }]);
  });
}

test("a token is moved, and a README's placeholder becomes a secret to ask for", () => {
  const env = { A_TOKEN: 'real-one', B_TOKEN: '<YOUR_TOKEN>', API_KEY: 'your-api-key-here', C_TOKEN: '' };
  const [{ definition, secrets }] = added(JSON.stringify({ s: { command: 'x', env } }));
  assert.deepEqual(Object.values(definition.env), [
    '${secret:s-A_TOKEN}',
    '${secret:s-B_TOKEN}',
    '${secret:s-API_KEY}',
    '',
  ]);
  assert.deepEqual([...secrets], [['s-A_TOKEN', 'real-one']]);
});

for (const [text, message] of [
  ['', /names no program/],
  ['{ "mcpServers": { "a": ', /not valid JSON at line 1/],
  ['{ "mcpServers": {} }', /no server/],
  ['{ "a": { "comand": "x" } }', /a: Unknown field "comand"/],
  ['cd x && npm start', /needs a shell/],
  ['wss://a.example', /starts with https/],
  ['claude mcp add --odd a b', /--odd cannot be converted/],
]) {
  test(`refuses ${JSON.stringify(text)}`, () => assert.throws(() => added(text), message));
}
