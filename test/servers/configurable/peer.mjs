import { RpcFailure, runSteps, textResult } from './steps.mjs';

const MODERN = '2026-07-28';
const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const LISTS = {
  'tools/list': ['tools', 'tools'],
  'prompts/list': ['prompts', 'prompts'],
  'resources/list': ['resources', 'resources'],
  'resources/templates/list': ['templates', 'resourceTemplates'],
};
const properties = { query: { type: 'string', description: 'What to look for' }, limit: { type: 'integer' } };
const GENERATORS = {
  tools: (n) => ({ name: `tool_${n}`, description: `Does job ${n}`, inputSchema: { type: 'object', properties } }),
  prompts: (n) => ({ name: `prompt_${n}` }),
  resources: (n) => ({ uri: `fixture://items/${n % 100}/${n}.txt`, name: `${n}.txt`, mimeType: 'text/plain' }),
  templates: (n) => ({ uriTemplate: `fixture://kind${n}/{id}`, name: `kind${n}` }),
};

function itemsOf(config, list) {
  const given = config[list] ?? [];
  return Array.isArray(given) ? given : Array.from({ length: given.count }, (_, n) => GENERATORS[list](n));
}

function listed(item, list) {
  if (typeof item !== 'object' || item === null) return item;
  const { steps: _steps, result: _result, messages: _messages, text: _text, contents: _contents, ...rest } = item;
  return list === 'tools' && !('inputSchema' in rest) ? { ...rest, inputSchema: { type: 'object' } } : rest;
}

/** The server's side of one client. */
export class Peer {
  subscribed = new Set();
  listeners = new Map();
  questions = new Map();

  constructor(world, push) {
    Object.assign(this, { world, push });
    world.peers.add(this);
  }

  async receive(message, wire) {
    const { id, method, params = {} } = message;
    if (!method) return this.questions.get(id)?.(message.result ?? { error: message.error });
    if (method === 'notifications/cancelled') this.listeners.delete(params.requestId);
    const config = this.world.config();
    const modern = config.era !== undefined && config.era !== 'legacy' && Boolean(params._meta?.[VERSION_KEY]);
    const context = { world: this.world, peer: this, config, id, method, params, modern, ...wire };
    const complete = modern ? { resultType: 'complete', ttlMs: 0, cacheScope: 'private' } : {};
    try {
      const scripted = await runSteps(config.on?.[method] ?? [], context);
      if (id === undefined) return;
      const result = scripted.result ?? (await this.answer(context));
      if (result) wire.send({ result: scripted.result ?? { ...complete, ...result }, jsonrpc: '2.0', id });
    } catch (error) {
      if (!(error instanceof RpcFailure)) throw error;
      wire.send({ jsonrpc: '2.0', id, error: error.error });
    }
  }

  ask(request, send) {
    const id = `question-${this.questions.size}`;
    send({ jsonrpc: '2.0', id, ...request });
    return new Promise((resolve) => this.questions.set(id, resolve));
  }

  announce(method, params) {
    const wanted = (uris) => !params?.uri || [...(uris ?? [])].includes(params.uri);
    if (this.greeted && wanted(this.subscribed)) this.push({ jsonrpc: '2.0', method, params });
    for (const [id, { filter, send }] of this.listeners) {
      const _meta = { 'io.modelcontextprotocol/subscriptionId': id };
      if (wanted(filter.resourceSubscriptions)) send({ jsonrpc: '2.0', method, params: { ...params, _meta } });
    }
  }

  async answer(context) {
    const { config, id, method, params, modern, send } = context;
    const find = (list, key, value) => {
      const item = itemsOf(config, list).find((candidate) => candidate?.[key] === value);
      if (item) return item;
      throw new RpcFailure({ code: list === 'resources' ? -32002 : -32602, message: `Not found: ${value}` });
    };
    if (config.era === 'modern' && !modern) {
      throw new RpcFailure({ code: -32022, message: 'Unsupported protocol version', data: { supported: [MODERN] } });
    }
    if (method === (modern ? 'server/discover' : 'initialize')) return this.greet(context);
    if (method in LISTS) {
      const [list, member] = LISTS[method];
      const items = itemsOf(config, list);
      const start = Number(params.cursor ?? 0);
      const end = start + (config.pageSize ?? items.length);
      const page = items.slice(start, end).map((item) => listed(item, list));
      return { [member]: page, ...(end < items.length && { nextCursor: String(end) }) };
    }
    if (method.startsWith('tasks/')) return this.world.tasks.get(params.taskId).answer(context);
    switch (method) {
      case 'tools/call': {
        const tool = find('tools', 'name', params.name);
        const steps = tool.steps ?? (tool.name === 'run' ? params.arguments.steps : []);
        const { result, answers } = await runSteps(steps, context);
        return (
          result ?? tool.result ?? textResult(JSON.stringify(answers.length > 0 ? answers : (params.arguments ?? {})))
        );
      }
      case 'prompts/get': {
        const echo = { role: 'user', content: { type: 'text', text: JSON.stringify(params.arguments ?? {}) } };
        return { messages: find('prompts', 'name', params.name).messages ?? [echo] };
      }
      case 'resources/read': {
        const { uri } = params;
        const fromTemplate = itemsOf(config, 'templates').some((item) =>
          uri.startsWith(item.uriTemplate.split('{')[0]),
        );
        const { contents, mimeType, text = uri } = fromTemplate ? {} : find('resources', 'uri', uri);
        return { contents: contents ?? [{ uri, mimeType, text }] };
      }
      case 'completion/complete': {
        const { name, value } = params.argument;
        return { completion: { values: (config.completions?.[name] ?? []).filter((item) => item.startsWith(value)) } };
      }
      case 'resources/subscribe':
        this.subscribed.add(params.uri);
        return {};
      case 'resources/unsubscribe':
        this.subscribed.delete(params.uri);
        return {};
      case 'subscriptions/listen': {
        const { notifications } = params;
        const _meta = { 'io.modelcontextprotocol/subscriptionId': id };
        this.listeners.set(id, { filter: notifications, send });
        send({ jsonrpc: '2.0', method: 'notifications/subscriptions/acknowledged', params: { notifications, _meta } });
        return undefined;
      }
      case 'ping':
      case 'logging/setLevel':
        return {};
      default:
        throw new RpcFailure({ code: -32601, message: 'Method not found' });
    }
  }

  greet({ config, params, modern }) {
    const { instructions, serverInfo = { name: 'fixture', version: '1.0.0' } } = config;
    const capabilities = config.capabilities ?? {
      tools: { listChanged: true },
      prompts: { listChanged: true },
      resources: { listChanged: true, subscribe: true },
      completions: {},
      logging: {},
    };
    this.greeted = !modern;
    const identity = modern
      ? { supportedVersions: [MODERN], _meta: { 'io.modelcontextprotocol/serverInfo': serverInfo } }
      : { protocolVersion: config.protocolVersion ?? params.protocolVersion, serverInfo };
    return { ...identity, capabilities, instructions };
  }
}
