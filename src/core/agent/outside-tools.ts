import { isObject } from '../base/json';
import { Actions, type ActionContext, type AgentPorts } from './actions';
import { takeLines } from './budget';
import { Excerpts } from './excerpts';
import { serverData } from './frames';
import type { Inventory } from './inventory';
import type { KeptTexts } from './kept-texts';
import { textPart, type Content } from './messages';
import { optionalCount, optionalText, requiredText } from './own-tools';
import { awaitCatalogs } from './ready';
import { toolIndex } from './tool-index';

export const OUTSIDE_TOOL_NAMES = [
  'mcpHost_searchTools',
  'mcpHost_callTool',
  'mcpHost_listResources',
  'mcpHost_readResource',
] as const;

export type OutsideToolName = (typeof OUTSIDE_TOOL_NAMES)[number];

const MOST_TOKENS = 8000;
const LEAST_TOKENS = 250;
const INDEX_TOKENS = 4000;
const DEFAULT_FINDS = 5;
const MAX_FINDS = 50;

/** The four tools through which another agent in the editor uses every server. */
export class OutsideTools {
  private readonly excerpts: Excerpts;
  private readonly actions: Actions;

  constructor(
    private readonly ports: AgentPorts,
    private readonly inventory: Inventory,
    kept: KeptTexts,
  ) {
    this.excerpts = new Excerpts(kept, 'mcpHost_readResource' satisfies OutsideToolName);
    this.actions = new Actions(ports, this.excerpts);
  }

  /** Never rejects: a failure is an answer that the model can act on. */
  async invoke(
    name: OutsideToolName,
    input: unknown,
    signal: AbortSignal,
    tokenBudget = MOST_TOKENS,
  ): Promise<Content> {
    const tokens = Math.max(Math.min(tokenBudget, MOST_TOKENS), LEAST_TOKENS);
    const context: ActionContext = { caller: { origin: 'agent' }, signal, emit: () => undefined, tokens };
    try {
      switch (name) {
        case 'mcpHost_searchTools':
          await awaitCatalogs(this.ports.servers, signal);
          return await this.searchTools(input, tokens);
        case 'mcpHost_callTool': {
          const args = (isObject(input) ? input.arguments : undefined) ?? {};
          return await this.actions.callTool(requiredText(input, 'server'), requiredText(input, 'tool'), args, context);
        }
        case 'mcpHost_listResources':
          await awaitCatalogs(this.ports.servers, signal);
          return this.actions.listResources(input, context);
        case 'mcpHost_readResource':
          return await this.actions.readResource(input, context);
      }
    } catch (error) {
      return this.actions.explain(error);
    }
  }

  /** These schemas travel as text, so they need no adapting. */
  private async searchTools(input: unknown, tokens: number): Promise<Content> {
    const { redactor } = this.ports;
    const limit = Math.min(optionalCount(input, 'limit') || DEFAULT_FINDS, MAX_FINDS);
    const found = await this.inventory.search(optionalText(input, 'query') ?? '', limit);
    if (found.length === 0) {
      const index = redactor.text(toolIndex(this.inventory.shelves(), Math.min(tokens, INDEX_TOKENS) - 30));
      return [textPart(index ? `No tool matches. Search for one of these by name:\n${index}` : 'No server has tools.')];
    }
    const definitions = found.map(({ server, tool: { name, description, inputSchema } }) =>
      serverData(server, JSON.stringify(redactor.json({ server, tool: name, description, inputSchema }))),
    );
    const fitting = takeLines(definitions, tokens - 50);
    const shown = fitting.length > 0 ? fitting : [this.excerpts.shorten(definitions[0]!, tokens - 50)];
    const more = shown.length < found.length ? ` ${found.length - shown.length} weaker matches did not fit.` : '';
    return [textPart(`${shown.join('\n')}\n[Best match first. Run one with mcpHost_callTool.${more}]`)];
  }
}
