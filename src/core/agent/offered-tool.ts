import type { Tool } from '@modelcontextprotocol/client';
import type { ModelTool } from '../base/chat-model';
import { isObject, type JsonObject } from '../base/json';
import { oneLine, shorten } from '../base/text';
import { estimateTokens } from '../base/tokens';
import { toolAlias } from './aliases';
import { adaptSchema } from './schema';

/** What providers wrap around each definition. */
const TOKENS_PER_TOOL = 8;
const MAX_SAMPLE = 200;

/** Exactly what the model gets, unless the definition alone is too large for that model. */
export function offeredTool(server: string, tool: Tool): ModelTool {
  const name = toolAlias(server, tool.name);
  const purpose = tool.description?.trim() || tool.title || tool.name;
  const readable = name.startsWith(server) && name.endsWith(tool.name);
  return {
    name,
    description: readable ? purpose : `(${oneLine(server)}: ${oneLine(tool.name)}) ${purpose}`,
    inputSchema: adaptSchema(tool.inputSchema).schema,
  };
}

export function toolTokens(server: string, tool: Tool): number {
  return definitionTokens([offeredTool(server, tool)]);
}

/** Of very many tools it measures an even sample, because adapting them all would hold up the editor. */
export function serverTokens(server: string, tools: readonly Tool[]): number {
  const count = Math.min(tools.length, MAX_SAMPLE);
  const sample = Array.from({ length: count }, (_, at) => tools[Math.floor((at * tools.length) / count)]!);
  const measured = definitionTokens(sample.map((tool) => offeredTool(server, tool)));
  return count > 0 ? Math.round((measured * tools.length) / count) : 0;
}

export function definitionTokens(tools: readonly ModelTool[]): number {
  return tools.reduce((sum, tool) => sum + estimateTokens(JSON.stringify(tool)) + TOKENS_PER_TOOL, 0);
}

/** Gives up prose, then nesting, then the schema, so that even a huge tool can be called on a small model. */
export function fitDefinition(tool: ModelTool, tokens: number): ModelTool | undefined {
  if (definitionTokens([tool]) <= tokens) return tool;
  for (const [prose, depth] of [
    [200, Infinity],
    [60, Infinity],
    [0, Infinity],
    [0, 1],
    [0, 0],
  ] as const) {
    const description = shorten(tool.description, 120 + prose * 4);
    const smaller = { name: tool.name, description, inputSchema: prune(tool.inputSchema, prose, depth) };
    smaller.inputSchema.properties ??= {};
    if (definitionTokens([smaller]) <= tokens) return smaller;
  }
  return undefined;
}

function prune(schema: JsonObject, prose: number, depth: number): JsonObject {
  const { description, properties, required, items, anyOf, enum: values, ...pruned } = schema;
  if (prose > 0 && typeof description === 'string') pruned.description = shorten(description, prose);
  if (Array.isArray(values) && (depth > 0 || values.length <= 10)) pruned.enum = values;
  if (Array.isArray(anyOf)) pruned.anyOf = (anyOf as JsonObject[]).map((choice) => prune(choice, prose, depth));
  if (isObject(items)) pruned.items = prune(items, prose, depth);
  if (isObject(properties) && depth > 0) {
    const entries = Object.entries(properties as Record<string, JsonObject>);
    pruned.properties = Object.fromEntries(entries.map(([name, item]) => [name, prune(item, prose, depth - 1)]));
    if (required) pruned.required = required;
  }
  return pruned;
}
