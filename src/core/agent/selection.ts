import type { Tool } from '@modelcontextprotocol/client';
import type { ModelTool } from '../base/chat-model';
import type { Redactor } from '../base/redactor';
import { estimateTokens } from '../base/tokens';
import type { Budget } from './budget';
import type { Inventory, ServerTool, Shelf } from './inventory';
import { definitionTokens, fitDefinition, offeredTool } from './offered-tool';
import { LIST_RESOURCES, READ_RESOURCE, SEARCH_TOOLS } from './own-tools';
import { hasResources } from './resource-list';
import { toolIndex } from './tool-index';
import type { Turn } from './types';

const OWN_TOOLS = [SEARCH_TOOLS, LIST_RESOURCES, READ_RESOURCE];
const MAX_SERVER_TOOLS = 128 - OWN_TOOLS.length;
const MAX_MATCHES = 20;
const INDEX_SHARE = 0.5;
const LEAST_INSTRUCTION_TOKENS = 800;

type ToolName = Turn['usedTools'][number];

export interface Offer {
  tools: ModelTool[];
  /** The servers that the model is told about in full. */
  shelves: Shelf[];
  /** Present when only some tools are offered. */
  index?: string;
  /** For the instructions of those servers. */
  instructionTokens: number;
}

/** Decides which definitions each request of one turn carries. */
export class ToolSelection {
  /** Found or called in this turn, newest first. */
  private wanted: ToolName[] = [];
  private justFound: ToolName[] = [];
  private matches: ServerTool[] | undefined;
  private room = 0;
  /** What this round's searches have promised for the next. */
  private promised = new Map<Tool, number>();
  private onDemand = false;

  constructor(
    private readonly inventory: Inventory,
    private readonly redactor: Redactor,
    private readonly request: { query: string; usedBefore: ToolName[]; budget: Budget },
  ) {}

  /** Instructions get what the tools leave of their budget. */
  async offer(): Promise<Offer> {
    const { budget } = this.request;
    const choice = await this.choose();
    const left = budget.tools - definitionTokens(choice.tools) - estimateTokens(choice.index ?? '');
    return { ...choice, instructionTokens: Math.min(Math.max(left, LEAST_INSTRUCTION_TOKENS), budget.instructions) };
  }

  private async choose(): Promise<Omit<Offer, 'instructionTokens'>> {
    const shelves = this.inventory.shelves();
    const everything = this.everything(shelves);
    this.onDemand = !everything;
    if (everything) return { tools: everything, shelves };

    const available = this.request.budget.tools - definitionTokens(OWN_TOOLS);
    const index = this.redactor.text(toolIndex(shelves, Math.max(available * INDEX_SHARE, 50)));
    const withinBudget = available - estimateTokens(index);
    this.room = Math.max(withinBudget, this.request.budget.foundTools);
    this.matches ??= await this.inventory.search(this.request.query, MAX_MATCHES);

    const chosen = new Map<Tool, { server: string; definition: ModelTool }>();
    let left = this.room;
    const take = (names: ToolName[], reserve = 0): void => {
      for (const name of names) {
        const found = this.inventory.find(name.server, name.tool);
        if (!found || chosen.has(found.tool) || chosen.size >= MAX_SERVER_TOOLS) continue;
        const definition = this.define(found);
        const cost = definition ? definitionTokens([definition]) : Infinity;
        if (!definition || cost > left - reserve) continue;
        chosen.set(found.tool, { server: found.server, definition });
        left -= cost;
      }
    };
    this.wanted = [...this.justFound.splice(0), ...this.wanted];
    take(this.wanted);
    take(this.request.usedBefore.slice(0, MAX_SERVER_TOOLS - MAX_MATCHES), left / 2);
    take(this.matches.map(nameOf), this.room - withinBudget);
    take(this.request.usedBefore);
    this.promised = new Map();

    const servers = new Set([...chosen.values()].map(({ server }) => server));
    return {
      tools: [SEARCH_TOOLS, ...[...chosen.values()].map(({ definition }) => definition).sort(byName)],
      shelves: shelves.filter(
        ({ server, tools }) => servers.has(server.name) || (tools.size === 0 && hasResources(server)),
      ),
      index,
    };
  }

  /** Returns those that the next request will carry. */
  load(found: ServerTool[]): ServerTool[] {
    if (!this.onDemand) return found;
    const loaded = found.filter((item) => {
      if (this.promised.has(item.tool)) return true;
      const definition = this.define(item);
      const cost = definition ? definitionTokens([definition]) : Infinity;
      const used = [...this.promised.values()].reduce((sum, tokens) => sum + tokens, 0);
      if (used + cost > this.room || this.promised.size >= MAX_SERVER_TOOLS) return false;
      this.promised.set(item.tool, cost);
      return true;
    });
    this.justFound.push(...loaded.map(nameOf));
    return loaded;
  }

  keep(called: ServerTool): void {
    this.wanted.unshift(nameOf(called));
  }

  private everything(shelves: Shelf[]): ModelTool[] | undefined {
    if (shelves.reduce((count, { tools }) => count + tools.size, 0) > MAX_SERVER_TOOLS) return undefined;
    const all = shelves.flatMap(({ server, tools }) =>
      [...tools.values()].map((tool) => this.whole({ server: server.name, tool })),
    );
    return definitionTokens(all) <= this.request.budget.tools ? all.sort(byName) : undefined;
  }

  private define(found: ServerTool): ModelTool | undefined {
    return fitDefinition(this.whole(found), this.room);
  }

  private whole({ server, tool }: ServerTool): ModelTool {
    const { name, ...prose } = offeredTool(server, tool);
    return { name, ...this.redactor.json(prose) };
  }
}

export function nameOf({ server, tool }: ServerTool): ToolName {
  return { server, tool: tool.name };
}

/** The same tools always come in the same order, so that a provider's prompt cache keeps working. */
function byName(a: ModelTool, b: ModelTool): number {
  return a.name < b.name ? -1 : 1;
}
