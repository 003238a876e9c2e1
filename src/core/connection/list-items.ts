import { specTypeSchemas } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { conform, type Schema } from './conform';
import { isTooDeep, MAX_NESTING } from './limits';
import type { ListName } from './types';

interface ListKind {
  method: string;
  capability: 'tools' | 'prompts' | 'resources';
  /** The member of a page that holds the items. */
  member: string;
  /** The member of an item that tells it from the others. */
  key: string;
  schema: Schema<unknown>;
}

export const LIST_KINDS: Readonly<Record<ListName, ListKind>> = {
  tools: { method: 'tools/list', capability: 'tools', member: 'tools', key: 'name', schema: specTypeSchemas.Tool },
  prompts: {
    method: 'prompts/list',
    capability: 'prompts',
    member: 'prompts',
    key: 'name',
    schema: specTypeSchemas.Prompt,
  },
  resources: {
    method: 'resources/list',
    capability: 'resources',
    member: 'resources',
    key: 'uri',
    schema: specTypeSchemas.Resource,
  },
  templates: {
    method: 'resources/templates/list',
    capability: 'resources',
    member: 'resourceTemplates',
    key: 'uriTemplate',
    schema: specTypeSchemas.ResourceTemplate,
  },
};

/** Without `item`, `reasons` says why it is left out. With it, what was mended. */
export interface Mended {
  item?: JsonObject;
  reasons: string[];
}

export function mendItem(list: ListName, given: JsonObject): Mended {
  const { key, schema } = LIST_KINDS[list];
  if (isTooDeep(given)) return { reasons: [t('It is nested deeper than the limit of {0} levels.', MAX_NESTING)] };
  const reasons: string[] = [];
  let item = given;
  if (list === 'tools') {
    const inputSchema = mendInputSchema(given, reasons);
    if (!inputSchema) return { reasons: [t('Its input schema does not describe an object.')] };
    if (inputSchema !== given.inputSchema) item = { ...given, inputSchema };
  } else if (typeof given.name !== 'string') {
    item = { ...given, name: given[key] };
    reasons.push(t('It has no name, so its address is shown.'));
  }
  const outcome = conform(schema, item);
  if ('problem' in outcome) return { reasons: [outcome.problem] };
  if (outcome.dropped.length > 0) reasons.push(t('Null or invalid, so ignored: {0}.', outcome.dropped.join(', ')));
  return { item: outcome.value as JsonObject, reasons };
}

function mendInputSchema(tool: JsonObject, reasons: string[]): JsonObject | undefined {
  const misnamed = ['input_schema', 'parameters'].find((name) => isObject(tool[name]));
  const schema = tool.inputSchema ?? (misnamed && tool[misnamed]) ?? true;
  if (schema === true) {
    reasons.push(t('It has no input schema, so it accepts any arguments.'));
    return { type: 'object' };
  }
  if (!isObject(schema)) return undefined;
  if (schema !== tool.inputSchema) reasons.push(t('Its input schema was read from "{0}".', misnamed ?? ''));
  if (schema.type === 'object') return schema;
  if (![schema.type ?? 'object'].flat().includes('object')) return undefined;
  reasons.push(t('Its input schema was given "type": "object".'));
  return { ...schema, type: 'object' };
}
