/**
 * `env` is `${env:N}`, `braces` is `${N}` and `${N:-default}`, `dollar` is `$N`,
 * `place` is `${workspaceFolder}` and its kin, `input` is `${input:id}`, and `file` is `${file:path}`.
 */
export type VariableKind = 'env' | 'braces' | 'dollar' | 'place' | 'input' | 'file';

/** How a host writes its servers. Field names and transport words are told apart without knowing the host. */
export interface Dialect {
  variables: readonly VariableKind[];
  /** Of `timeout`. Where it is not known, a thousand or more is taken as milliseconds. */
  timeoutUnit?: 'ms' | 's';
  /** What a `url` with no `type` means. By default, either transport. */
  untypedUrl?: 'http' | 'sse';
}

export interface OtherHost extends Dialect {
  name: string;
  /** Under the home folder, or under `<app>`, the system's folder for application settings. */
  userFile?: string;
  projectFile?: string;
  key: string;
  /** Where the user file keeps more servers, by project path. */
  projectsKey?: string;
}

export const HOSTS: readonly OtherHost[] = [
  {
    name: 'VS Code',
    userFile: '<app>/Code/User/mcp.json',
    projectFile: '.vscode/mcp.json',
    key: 'servers',
    variables: ['input', 'env', 'place'],
  },
  { name: 'Claude Desktop', userFile: '<app>/Claude/claude_desktop_config.json', key: 'mcpServers', variables: [] },
  {
    name: 'Claude Code',
    userFile: '.claude.json',
    projectFile: '.mcp.json',
    key: 'mcpServers',
    projectsKey: 'projects',
    variables: ['braces'],
    timeoutUnit: 'ms',
  },
  // Its project file is the one above.
  { name: 'Copilot CLI', userFile: '.copilot/mcp-config.json', key: 'mcpServers', variables: ['braces', 'dollar'] },
  {
    name: 'Cursor',
    userFile: '.cursor/mcp.json',
    projectFile: '.cursor/mcp.json',
    key: 'mcpServers',
    variables: ['env', 'place'],
  },
  { name: 'Windsurf', userFile: '.codeium/windsurf/mcp_config.json', key: 'mcpServers', variables: ['env', 'file'] },
  {
    name: 'Cline',
    userFile: '.cline/data/settings/cline_mcp_settings.json',
    key: 'mcpServers',
    variables: ['env'],
    timeoutUnit: 's',
    untypedUrl: 'sse',
  },
  { name: 'Roo', projectFile: '.roo/mcp.json', key: 'mcpServers', variables: ['env', 'place'], timeoutUnit: 's' },
  {
    name: 'Gemini CLI',
    userFile: '.gemini/settings.json',
    projectFile: '.gemini/settings.json',
    key: 'mcpServers',
    variables: ['braces', 'dollar'],
    timeoutUnit: 'ms',
    untypedUrl: 'http',
  },
  {
    name: 'Zed',
    userFile: '.config/zed/settings.json',
    projectFile: '.zed/settings.json',
    key: 'context_servers',
    variables: [],
    timeoutUnit: 's',
    untypedUrl: 'http',
  },
  {
    name: 'Codex',
    userFile: '.codex/config.toml',
    projectFile: '.codex/config.toml',
    key: 'mcp_servers',
    variables: [],
    timeoutUnit: 's',
    untypedUrl: 'http',
  },
];

/** For a snippet, which may be in any of them. */
export const ANY_DIALECT: Dialect = { variables: ['input', 'env', 'braces', 'place', 'file'] };
