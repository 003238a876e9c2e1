import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { likeness, planAdditions } from '../../../src/core/import/additions';
import { findHostFiles, hasImportableFile } from '../../../src/core/import/host-files';
import { HOSTS } from '../../../src/core/import/hosts';
import { readHostFiles } from '../../../src/core/import/read-hosts';
import { makePlace, write } from '../config/support';

const SAMPLES = {
  'VS Code': {
    sample: 'vs-code.json',
    at: 'my app/.vscode/mcp.json',
    servers: {
      tracker: {
        command: 'node',
        args: ['${workspaceFolder}/tracker.js', '--region', 'eu', '${secret:branch}'],
        env: { TRACKER_KEY: '${secret:tracker-key}', PORT: '8080' },
        envFile: '${workspaceFolder}/.env',
      },
      wiki: { type: 'http', url: 'https://wiki.example/mcp', oauth: { clientId: 'wiki-app' } },
    },
    named: ['"dev"', '${input:region}', '${input:branch}', 'io.example/wiki'],
  },
  'Claude Desktop': {
    sample: 'claude-desktop.json',
    at: 'home/.config/Claude/claude_desktop_config.json',
    servers: {
      文件: { command: 'npx', args: ['-y', 'server-files', 'C:\\My Documents\\报告'] },
      bridge: {
        command: 'npx',
        args: ['mcp-remote', 'https://bridge.example/sse', '--header', 'Authorization:$${AUTH_HEADER}'],
        env: { AUTH_HEADER: 'Bearer ${secret:bridge-AUTH_HEADER}' },
      },
    },
    secrets: { 'bridge-AUTH_HEADER': 'bridge-0a1b2c3d4e5f6a7b' },
    named: ['${AUTH_HEADER}'],
  },
  'Claude Code': {
    sample: 'claude-code.json',
    at: 'home/.claude.json',
    servers: {
      api: {
        type: 'http',
        url: '${API_BASE:-https://api.example}/mcp',
        headers: { Authorization: 'Bearer ${API_TOKEN}' },
        timeout: 90,
      },
    },
  },
  'Copilot CLI': {
    sample: 'copilot-cli.json',
    at: 'home/.copilot/mcp-config.json',
    servers: {
      browser: { command: 'npx', args: ['browser-mcp'] },
      docs: { type: 'http', url: 'https://docs.example/mcp', includeTools: ['search'], timeout: 30 },
    },
  },
  Cursor: {
    sample: 'cursor.json',
    at: 'home/.cursor/mcp.json',
    servers: {
      notes: { command: 'python', args: ['${userHome}${/}notes.py', '${workspaceFolderBasename}'] },
      design: {
        url: 'https://design.example/mcp',
        oauth: { clientId: '${env:DESIGN_ID}', clientSecret: '${secret:design-clientSecret}', scopes: ['read'] },
      },
    },
    secrets: { 'design-clientSecret': 'design-secret-77' },
  },
  Windsurf: {
    sample: 'windsurf.json',
    at: 'home/.codeium/windsurf/mcp_config.json',
    servers: {
      search: {
        url: 'https://search.example/mcp?api_key=${secret:search-token}',
        headers: { 'X-Team': '${env:TEAM}', 'X-Licence': '${secret:licence.txt}' },
      },
    },
    secrets: { 'search-token': 'search-key-4242' },
    named: ['${file:~/licence.txt}'],
  },
  Cline: {
    sample: 'cline.json',
    at: 'home/.cline/data/settings/cline_mcp_settings.json',
    servers: {
      events: { type: 'sse', url: 'https://events.example/sse', timeout: 1800, disabled: true },
      stream: { type: 'http', url: 'https://stream.example/mcp' },
      nested: { type: 'http', url: 'https://nested.example/mcp' },
    },
    named: ['"autoApprove"'],
  },
  Roo: {
    sample: 'roo.json',
    at: 'web/.roo/mcp.json',
    servers: {
      db: {
        command: 'uvx',
        args: ['db-mcp', 'postgres://app:${secret:db-token}@localhost/app'],
        cwd: '${workspaceFolder}/db',
        timeout: 45,
        excludeTools: ['drop_table'],
      },
    },
    secrets: { 'db-token': 'db-pass-9000' },
    named: ['"alwaysAllow"'],
  },
  'Gemini CLI': {
    sample: 'gemini-cli.json',
    at: 'home/.gemini/settings.json',
    servers: {
      maps: {
        type: 'http',
        url: 'https://maps.example/mcp',
        headers: { 'X-Api-Key': '${MAPS_KEY}' },
        timeout: 0.5,
        includeTools: ['route', 'geocode'],
        excludeTools: ['geocode'],
      },
      plain: { type: 'http', url: 'https://plain.example/mcp' },
    },
    named: ['"trust"', '"oauth.tokenUrl"'],
  },
  Zed: {
    sample: 'zed.json',
    at: 'home/.config/zed/settings.json',
    servers: {
      older: { command: 'older-mcp', args: ['--fast'], env: { MODE: 'a' } },
      newer: { command: 'newer-mcp', disabled: true, timeout: 20 },
      remote: { type: 'http', url: 'https://remote.example/mcp' },
    },
    named: ['needs a "command"'],
  },
  Codex: {
    sample: 'codex.toml',
    at: 'home/.codex/config.toml',
    servers: {
      shell: {
        command: 'shell-mcp',
        args: ['--prompt', '$${USER}'],
        env: { LEVEL: '2', SSH_AUTH_SOCK: '${env:SSH_AUTH_SOCK:-}' },
        disabled: true,
        timeout: 1200,
        includeTools: ['run'],
        excludeTools: ['erase'],
      },
      cloud: {
        type: 'http',
        url: 'https://cloud.example/mcp',
        headers: { 'X-Region': 'eu', 'X-Org': '${env:CLOUD_ORG}', Authorization: 'Bearer ${env:CLOUD_TOKEN}' },
        oauth: { clientId: 'cloud-app' },
      },
    },
    named: ['"startup_timeout_sec"', '${USER}'],
  },
};

const SAVINGS = {
  'as written': (text) => text,
  'with a BOM and CRLF': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'with stray spaces': (text) => `\n${text.replaceAll('\n', ' \t\n ')}`,
};

function importAll({ surroundings }, taken = { servers: [], secrets: [] }) {
  const { found, problems } = readHostFiles(findHostFiles(surroundings, 'linux'), surroundings);
  const wanted = found
    .filter(({ definition }) => definition)
    .map((server) => ({ ...server, origin: server.file.path }));
  const additions = planAdditions(wanted, taken);
  return {
    found,
    problems,
    servers: Object.fromEntries(additions.map(({ name, definition }) => [name, definition])),
    secrets: Object.fromEntries(additions.flatMap(({ secrets }) => [...secrets])),
  };
}

for (const { name } of HOSTS) {
  for (const [how, save] of Object.entries(SAVINGS)) {
    test(`${name}'s file imports ${how}`, (t) => {
      const { sample, at, servers, secrets = {}, named = [] } = SAMPLES[name];
      const set = ['API_TOKEN', 'DESIGN_ID', 'TEAM', 'MAPS_KEY', 'CLOUD_ORG', 'CLOUD_TOKEN'];
      const place = makePlace(t, Object.fromEntries(set.map((variable) => [variable, 'x'])));
      write(join(place.app, '.env'), '');
      write(join(place.root, at), save(readFileSync(join(__dirname, 'samples', sample), 'utf8')));

      const result = importAll(place);
      assert.deepEqual([result.problems, result.servers, result.secrets], [[], servers, secrets]);
      assert.equal(result.found[0].file.folder === undefined, at.startsWith('home'));
      const notes = result.found.flatMap((server) => server.notes);
      assert.deepEqual(
        notes.map((note) => named.find((part) => note.includes(part)) ?? note),
        named,
      );
      assert.deepEqual(place.read(result.servers).diagnostics, []);
    });
  }
}

test("a user's file gives the servers of open projects, and relative paths keep their meaning", (t) => {
  const place = makePlace(t);
  const projects = { [place.web]: { mcpServers: { b: { command: 'node', args: ['server.js'] } } } };
  write(
    join(place.home, '.claude.json'),
    JSON.stringify({ mcpServers: { a: { command: 'x', args: ['.'] } }, projects }),
  );
  const { a, b } = importAll(place).servers;
  assert.deepEqual([a.cwd, b.cwd], ['${workspaceFolder}', place.web]);
});

test('a broken file is named without its text, and the others import', (t) => {
  const place = makePlace(t);
  write(join(place.app, '.mcp.json'), '{\n"mcpServers": { "a": { "command": "hunter2" ');
  write(join(place.app, '.codex/config.toml'), '[mcp_servers.a]\ntoken = hunter2');
  write(join(place.app, '.roo/mcp.json'), Buffer.from('\ufeff{}', 'utf16le'));
  write(join(place.app, '.gemini/settings.json'), '{ "mcpServers": [] }');
  write(join(place.home, '.cursor/mcp.json'), '');
  write(join(place.web, '.mcp.json'), '{ "mcpServers": { "good": { "command": "x" } } }');
  const { problems, servers } = importAll(place);
  assert.deepEqual(Object.keys(servers), ['good']);
  assert.match(
    problems.join('\n'),
    /mcp\.json is not valid JSON at line 2.*\n.*UTF-8.*\n.*object of servers.*\n.*TOML at line 2/,
  );
  assert.doesNotMatch(problems.join(), /hunter2/);
});

test('no server and no secret takes a name that is in use', (t) => {
  const place = makePlace(t);
  const server = { command: 'x', env: { TOKEN: 'literal', ASKED: '${input:key}' } };
  write(join(place.app, '.vscode/mcp.json'), JSON.stringify({ servers: { a: server } }));
  write(join(place.web, '.vscode/mcp.json'), JSON.stringify({ servers: { a: server } }));
  const { servers, secrets } = importAll(place, { servers: ['a'], secrets: ['key', 'a-2-TOKEN'] });
  assert.deepEqual(servers, {
    'a-2': { command: 'x', env: { TOKEN: '${secret:a-2-TOKEN-2}', ASKED: '${secret:key-2}' } },
    'a-3': { command: 'x', env: { TOKEN: '${secret:a-3-TOKEN}', ASKED: '${secret:key-3}' } },
  });
  assert.deepEqual(Object.values(secrets), ['literal', 'literal']);
  assert.equal(likeness(servers['a-2']), likeness(importAll(place).found[0].definition));
  assert.notEqual(likeness(servers['a-2']), likeness({ ...servers['a-2'], args: ['more'] }));
});

test("user files are found in each system's folder", (t) => {
  const { surroundings, home, root } = makePlace(t);
  for (const [platform, folder, env] of [
    ['darwin', join(home, 'Library/Application Support'), {}],
    ['win32', join(root, 'Roaming'), { APPDATA: join(root, 'Roaming') }],
    ['linux', join(root, 'xdg'), { XDG_CONFIG_HOME: join(root, 'xdg') }],
  ]) {
    const file = write(join(folder, 'Code/User/mcp.json'), '{}');
    assert.deepEqual(
      findHostFiles({ ...surroundings, env }, platform).map(({ path }) => path),
      [file],
    );
  }
});

test('only a project file with servers is offered', (t) => {
  const { folders, web } = makePlace(t);
  write(join(web, '.zed/settings.json'), '{ "formatter": { "command": "x" } }');
  assert.equal(hasImportableFile(folders), false);
  write(join(web, '.zed/settings.json'), '{ "context_servers": { "a": { "command": "x" } } }');
  assert.equal(hasImportableFile(folders), true);
});
