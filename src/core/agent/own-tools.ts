import type { ModelTool } from '../base/chat-model';
import { HostError } from '../base/errors';
import { isObject } from '../base/json';

export const SEARCH_TOOLS: ModelTool = {
  name: 'searchTools',
  description: 'Finds tools that are not loaded yet, and loads them so that you can call them next.',
  inputSchema: {
    type: 'object',
    properties: { query: { type: 'string', description: 'A few keywords for one action, or the name of a tool.' } },
    required: ['query'],
  },
};

export const LIST_RESOURCES: ModelTool = {
  name: 'listResources',
  description: 'Lists the documents and data (resources and URI templates) that the servers offer.',
  inputSchema: {
    type: 'object',
    properties: {
      server: { type: 'string' },
      query: { type: 'string', description: 'Words to filter by.' },
      offset: { type: 'integer' },
    },
  },
};

export const READ_RESOURCE: ModelTool = {
  name: 'readResource',
  description: 'Reads a resource by its URI, or more of a text that you got an excerpt of.',
  inputSchema: {
    type: 'object',
    properties: {
      server: { type: 'string' },
      uri: { type: 'string' },
      offset: { type: 'integer', description: 'The character to start at.' },
      search: { type: 'string', description: 'Returns only the passages that hold this text.' },
    },
    required: ['server', 'uri'],
  },
};

/** Models send `null` and `""` for an argument that they mean to leave out. */
function argument(input: unknown, name: string): unknown {
  const value = isObject(input) ? input[name] : undefined;
  return value === null || (typeof value === 'string' && value.trim() === '') ? undefined : value;
}

export function optionalText(input: unknown, name: string): string | undefined {
  const value = argument(input, name);
  if (value === undefined || typeof value === 'string') return value;
  if (typeof value === 'number') return String(value);
  throw new HostError('invalid', `"${name}" must be a string.`);
}

export function requiredText(input: unknown, name: string): string {
  const value = optionalText(input, name);
  if (value === undefined) throw new HostError('invalid', `"${name}" is required.`);
  return value;
}

export function optionalCount(input: unknown, name: string): number | undefined {
  const value = argument(input, name);
  if (value === undefined) return undefined;
  if (Number.isInteger(Number(value)) && Number(value) >= 0) return Number(value);
  throw new HostError('invalid', `"${name}" must be a whole number, 0 or more.`);
}
