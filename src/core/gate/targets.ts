import type { Tool } from '@modelcontextprotocol/client';
import { HostError } from '../base/errors';
import { fingerprint, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { estimateTokens, TOKENS_PER_IMAGE } from '../base/tokens';
import type { LiveServer, Server } from '../servers/types';
import { compileSchema, type SchemaCheck } from './arguments';
import type { Target } from './proposal';

const NAMES_IN_ERROR = 20;

const READ_SCHEMA = {
  type: 'object',
  properties: { uri: { type: 'string', minLength: 1 } },
  required: ['uri'],
  additionalProperties: false,
};

const BLOCK_SCHEMA = {
  type: 'object',
  properties: { type: { enum: ['text', 'image', 'audio', 'tool_use', 'tool_result'] }, text: { type: 'string' } },
  required: ['type'],
  anyOf: [{ required: ['text'] }, { properties: { type: { not: { const: 'text' } } } }],
};

const SAMPLING_SCHEMA = {
  type: 'object',
  properties: {
    systemPrompt: { type: 'string' },
    maxTokens: { type: 'integer', minimum: 1 },
    messages: {
      type: 'array',
      items: {
        type: 'object',
        properties: {
          role: { enum: ['user', 'assistant'] },
          content: { anyOf: [BLOCK_SCHEMA, { type: 'array', items: BLOCK_SCHEMA }] },
        },
        required: ['role', 'content'],
      },
    },
  },
  required: ['messages', 'maxTokens'],
};

export type ToolTarget = Target & Required<Pick<Target, 'tool'>> & { live: LiveServer };

/** Finds what each kind of request would run. Tools and listings come from the running process, never from a cache. */
export class Targets {
  private readonly checks = new WeakMap<object, Promise<SchemaCheck>>();
  private readonly fingerprints = new WeakMap<Tool, string>();
  private readonly toolsByName = new WeakMap<readonly Tool[], Map<string, Tool>>();

  async tool(server: Server, name: string, signal: AbortSignal | undefined): Promise<ToolTarget> {
    const live = await server.live(signal);
    const { tools } = live.catalog;
    const definition = remembered(this.toolsByName, tools, () => new Map(tools.map((tool) => [tool.name, tool]))).get(
      name,
    );
    if (!definition) throw unknownTool(server, name);
    if (!server.enabledTools.has(name)) {
      throw new HostError('invalid', t('The tool "{0}" of "{1}" is switched off.', oneLine(name), server.name));
    }
    return {
      kind: 'tool',
      server,
      live,
      launchId: live.launchId,
      schema: definition.inputSchema,
      check: await this.checkOf(definition.inputSchema),
      tool: { definition, fingerprint: remembered(this.fingerprints, definition, () => fingerprint(definition)) },
      subjectOf: () => name,
    };
  }

  async read(server: Server, signal: AbortSignal | undefined): Promise<Target> {
    const { launchId, catalog } = await server.live(signal);
    return {
      kind: 'read',
      server,
      launchId,
      schema: READ_SCHEMA,
      check: await this.checkOf(READ_SCHEMA),
      subjectOf: ({ uri }) => String(uri),
      isListed: ({ uri }) => catalog.resources.some((resource) => resource.uri === uri),
    };
  }

  /** The server is the one asking, and may be doing so while it starts, so this must not wait for it. */
  async sampling(server: Server, modelName: string): Promise<Target> {
    return {
      kind: 'sampling',
      server,
      launchId: server.plan?.id ?? '',
      schema: SAMPLING_SCHEMA,
      check: await this.checkOf(SAMPLING_SCHEMA),
      subjectOf: () => modelName,
      costOf: samplingCost,
    };
  }

  private checkOf(schema: object): Promise<SchemaCheck> {
    return remembered(this.checks, schema, () => compileSchema(schema));
  }
}

function remembered<Key extends object, Value>(cache: WeakMap<Key, Value>, key: Key, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

function unknownTool({ name: server, enabledTools }: Server, name: string): HostError {
  const names = [...enabledTools.keys()];
  const some = names.slice(0, NAMES_IN_ERROR).join(', ') + (names.length > NAMES_IN_ERROR ? ', …' : '');
  const message = t('"{0}" has no tool "{1}". Its tools: {2}', server, oneLine(name), some || t('none'));
  return new HostError('invalid', message);
}

function samplingCost(params: JsonObject): number {
  const blocks = (params.messages as { content: JsonObject | JsonObject[] }[]).flatMap<JsonObject>(
    ({ content }) => content,
  );
  const written = blocks.filter(({ type }) => type !== 'image' && type !== 'audio');
  const input = estimateTokens(JSON.stringify({ ...params, messages: written }));
  return input + (blocks.length - written.length) * TOKENS_PER_IMAGE + Number(params.maxTokens);
}
