import type { Tool } from '@modelcontextprotocol/client';
import type { Gate } from '../gate/types';
import type { Server, Servers } from '../servers/types';
import { isAliasOf } from './aliases';
import type { SearchIndex } from './search-index';

export interface ServerTool {
  server: string;
  tool: Tool;
}

export interface Shelf {
  server: Server;
  tools: ReadonlyMap<string, Tool>;
}

/** The tools that a model may be told of: switched on, and not denied outright. It starts no server. */
export class Inventory {
  private allowed = new WeakMap<Server['enabledTools'], Shelf['tools']>();
  private index: Promise<SearchIndex> | undefined;

  constructor(
    private readonly servers: Servers,
    private readonly gate: Gate,
  ) {
    gate.onDidChangeRules(() => (this.allowed = new WeakMap()));
  }

  shelves(): Shelf[] {
    return this.servers.all().flatMap((server) => (server.catalog ? [{ server, tools: this.toolsOf(server) }] : []));
  }

  find(serverName: string, toolName: string): ServerTool | undefined {
    const server = this.servers.find(serverName);
    const tool = server && this.toolsOf(server).get(toolName);
    return tool && { server: serverName, tool };
  }

  /** Finds denied tools too, so that the gate records the attempt and names its rule. */
  byAlias(alias: string): ServerTool | undefined {
    const likely = this.servers.all().toSorted((a, b) => +alias.startsWith(b.name) - +alias.startsWith(a.name));
    for (const server of likely) {
      for (const tool of server.enabledTools.values()) {
        if (isAliasOf(alias, server.name, tool.name)) return { server: server.name, tool };
      }
    }
    return undefined;
  }

  async search(query: string, limit: number): Promise<ServerTool[]> {
    this.index ??= import('./search-index').then(({ SearchIndex }) => new SearchIndex());
    const sources = this.shelves().flatMap(({ server: { name, catalog }, tools }) =>
      catalog ? [{ name, info: catalog.info, tools: catalog.tools, allowed: tools }] : [],
    );
    return (await this.index).search(sources, query, limit);
  }

  private toolsOf({ name, enabledTools }: Server): Shelf['tools'] {
    if (enabledTools.size === 0) return enabledTools;
    const tools =
      this.allowed.get(enabledTools) ?? new Map([...enabledTools].filter(([tool]) => !this.gate.isDenied(name, tool)));
    this.allowed.set(enabledTools, tools);
    return tools;
  }
}
