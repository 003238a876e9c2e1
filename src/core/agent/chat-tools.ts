import type { ToolCallPart } from '../base/chat-model';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import type { ActionContext, Actions } from './actions';
import { toolAlias } from './aliases';
import type { Inventory, ServerTool } from './inventory';
import { textPart, type Content } from './messages';
import { LIST_RESOURCES, READ_RESOURCE, requiredText, SEARCH_TOOLS } from './own-tools';
import { adaptSchema } from './schema';
import { nameOf, type ToolSelection } from './selection';
import type { Turn } from './types';

const FINDS_PER_SEARCH = 8;
const SUGGESTIONS = 3;

/** Routes the tool calls of one chat turn. */
export class ChatTools {
  /** In the order of their last call. */
  private readonly called = new Map<string, Turn['usedTools'][number]>();

  constructor(
    private readonly inventory: Inventory,
    private readonly selection: ToolSelection,
    private readonly actions: Actions,
  ) {}

  get used(): Turn['usedTools'] {
    return [...this.called.values()];
  }

  /** Never rejects. */
  async answer(call: ToolCallPart, context: ActionContext): Promise<Content> {
    try {
      if (call.name === SEARCH_TOOLS.name) return await this.search(requiredText(call.input, 'query'), context);
      if (call.name === LIST_RESOURCES.name) return this.actions.listResources(call.input, context);
      if (call.name === READ_RESOURCE.name) return await this.actions.readResource(call.input, context);
      const found = this.inventory.byAlias(call.name);
      if (!found) return await this.unknown(call.name, context);

      this.selection.keep(found);
      this.called.delete(call.name);
      this.called.set(call.name, nameOf(found));
      const args = adaptSchema(found.tool.inputSchema).restore(call.input ?? {});
      return await this.actions.callTool(found.server, found.tool.name, args, context);
    } catch (error) {
      return this.actions.explain(error);
    }
  }

  private async search(query: string, { emit }: ActionContext): Promise<Content> {
    const found = await this.inventory.search(query, FINDS_PER_SEARCH);
    const loaded = this.selection.load(found);
    emit({ type: 'searched', query, found: loaded.length });
    if (found.length === 0) return [textPart('No tool matches. Try other words, or a name from the list of tools.')];
    const lines = loaded.length > 0 ? [`Loaded, best match first: ${aliases(loaded)}. Call the one that fits.`] : [];
    const waiting = found.filter((item) => !loaded.includes(item));
    if (waiting.length > 0) lines.push(`No room to load these too. Search for one by name: ${aliases(waiting)}.`);
    return [textPart(lines.join('\n'))];
  }

  private async unknown(name: string, { emit }: ActionContext): Promise<Content> {
    emit({ type: 'notice', text: t('The model asked for "{0}", which is not an available tool.', oneLine(name, 80)) });
    const close = this.selection.load(await this.inventory.search(name, SUGGESTIONS));
    const advice =
      close.length > 0 ? `The closest tools are: ${aliases(close)}.` : 'Use one of the tools you were given.';
    return this.actions.explain(`there is no tool named "${oneLine(name, 80)}", so nothing ran. ${advice}`);
  }
}

function aliases(found: ServerTool[]): string {
  return found.map(({ server, tool }) => toolAlias(server, tool.name)).join(', ');
}
