import type { CallToolResult, GetPromptResult, ReadResourceResult } from '@modelcontextprotocol/client';
import type { Agent } from './agent/agent';
import type { Gate, Outcome } from './gate/types';
import type { Servers } from './servers/types';

/** What `activate` returns. A rejection is an `Error` whose `code` says what happened. */
export interface McpHostApi {
  servers(): { name: string; state: string; error?: string; tools: string[] }[];
  start(server: string): Promise<void>;
  stop(server: string): Promise<void>;
  searchTools(query: string, limit?: number): Promise<{ server: string; tool: string }[]>;
  callTool(server: string, tool: string, args?: object, signal?: AbortSignal): Promise<CallToolResult>;
  readResource(server: string, uri: string, signal?: AbortSignal): Promise<ReadResourceResult>;
  getPrompt(server: string, prompt: string, args?: Record<string, string>): Promise<GetPromptResult>;
}

function resultOf<Result>(outcome: Outcome<Result>): Result {
  if ('error' in outcome) throw outcome.error;
  return outcome.result;
}

export function createApi({ servers, gate, agent }: { servers: Servers; gate: Gate; agent: Agent }): McpHostApi {
  const caller = { origin: 'api' } as const;
  return {
    servers: () =>
      servers.all().map(({ name, state, enabledTools }) => ({
        name,
        state: state.kind,
        ...('error' in state && { error: state.error.message }),
        tools: [...enabledTools.keys()],
      })),
    start: async (server) => servers.get(server).start(),
    stop: async (server) => servers.get(server).stop(),
    searchTools: (query, limit = 10) => agent.searchTools(query, limit),
    callTool: async (server, tool, args = {}, signal) =>
      resultOf(await gate.callTool({ server, tool, args, signal, caller })),
    readResource: async (server, uri, signal) => resultOf(await gate.readResource({ server, uri, signal, caller })),
    getPrompt: async (server, prompt, args = {}) => servers.get(server).getPrompt(prompt, args, { caller }),
  };
}
