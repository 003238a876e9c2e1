import type { Tool } from '@modelcontextprotocol/client';
import { compileNameGlobs } from '../base/glob';
import { Stored, type StateStore } from '../base/stores';
import type { Policy } from '../config/types';

/** Which of one server's tools its settings and the user's switches leave on. */
export class ToolSwitches {
  private readonly off: Stored<string[]>;
  private memo?: { tools: readonly Tool[] | undefined; policy: Policy };
  private enabledTools: ReadonlyMap<string, Tool> = new Map();

  constructor(workspaceState: StateStore, identity: string) {
    this.off = new Stored(workspaceState, `toolsOff:${identity}`, 1, []);
  }

  enabled(tools: readonly Tool[] | undefined, policy: Policy): ReadonlyMap<string, Tool> {
    if (this.memo?.policy === policy && this.memo.tools === tools) return this.enabledTools;
    this.memo = { tools, policy };
    const off = new Set(this.off.get());
    const included = policy.includeTools && compileNameGlobs(policy.includeTools);
    const excluded = compileNameGlobs(policy.excludeTools);
    const on = (tools ?? []).filter(({ name }) => !off.has(name) && (included?.(name) ?? true) && !excluded(name));
    const before = [...this.enabledTools.values()];
    if (on.length !== before.length || on.some((tool, index) => tool !== before[index])) {
      this.enabledTools = new Map(on.map((tool) => [tool.name, tool]));
    }
    return this.enabledTools;
  }

  async set(names: readonly string[], on: boolean): Promise<void> {
    const off = new Set(this.off.get());
    for (const name of names) off[on ? 'delete' : 'add'](name);
    await this.off.set([...off]);
    this.memo = undefined;
  }
}
