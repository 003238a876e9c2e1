import type { ClientCapabilities, Implementation, ServerCapabilities } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '../base/json';
import type { ConnectOptions, Era } from './types';

export const MODERN_VERSION = '2026-07-28';
const SERVER_INFO_KEY = 'io.modelcontextprotocol/serverInfo';

export function clientInfo({ clientVersion }: ConnectOptions): Implementation {
  return { name: 'mcp-host', title: 'MCP Host', version: clientVersion };
}

export function clientCapabilities({ handlers }: ConnectOptions, era: Era): ClientCapabilities {
  const requests = {
    ...(handlers.sampling && { sampling: { createMessage: {} } }),
    ...(handlers.elicitation && { elicitation: { create: {} } }),
  };
  return {
    // The modern era has no notification for roots: a server asks whenever it needs them.
    ...(handlers.roots && { roots: era === 'modern' ? {} : handlers.roots.capability }),
    ...(handlers.sampling && { sampling: handlers.sampling.capability }),
    ...(handlers.elicitation && { elicitation: handlers.elicitation.capability }),
    ...(era === 'legacy' && Object.keys(requests).length > 0 && { tasks: { cancel: {}, requests } }),
    ...(era === 'modern' && { extensions: { 'io.modelcontextprotocol/tasks': {} } }),
  };
}

/** Keeps what we use of an `initialize` or `server/discover` result, in a form that the SDK accepts. */
export function mendHandshake(result: JsonObject): JsonObject {
  const given = result.serverInfo ?? (isObject(result._meta) ? result._meta[SERVER_INFO_KEY] : undefined);
  const { name, version, description } = isObject(given) ? given : ({} as JsonObject);
  const serverInfo = { name: text(name) ?? '', version: text(version) ?? '', description: text(description) };
  return {
    protocolVersion: result.protocolVersion ?? '2024-11-05',
    supportedVersions: result.supportedVersions,
    capabilities: mendCapabilities(result.capabilities),
    instructions: text(result.instructions),
    serverInfo,
    _meta: { [SERVER_INFO_KEY]: serverInfo },
  };
}

function text(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

function mendCapabilities(given: unknown): ServerCapabilities {
  const capabilities: Record<string, JsonObject> = {};
  if (!isObject(given)) return capabilities;
  for (const name of ['tools', 'prompts', 'resources', 'logging', 'completions']) {
    const value = given[name];
    if (!value) continue;
    const flags = ['listChanged', 'subscribe'].filter((flag) => isObject(value) && value[flag]);
    capabilities[name] = Object.fromEntries(flags.map((flag) => [flag, true]));
  }
  if (isObject(given.tasks)) capabilities.tasks = {};
  return capabilities;
}
