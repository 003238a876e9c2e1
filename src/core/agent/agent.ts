import type { AgentPorts } from './actions';
import { ChatTurn } from './chat-turn';
import { Inventory } from './inventory';
import { KeptTexts } from './kept-texts';
import { OutsideTools } from './outside-tools';
import { nameOf } from './selection';
import type { AgentEvent, AgentRequest, AgentResult } from './types';

export class Agent {
  readonly outsideTools: OutsideTools;
  private readonly inventory: Inventory;
  private readonly kept = new KeptTexts();

  constructor(private readonly ports: AgentPorts) {
    this.inventory = new Inventory(ports.servers, ports.gate);
    this.outsideTools = new OutsideTools(ports, this.inventory, this.kept);
  }

  /** Never rejects, and emits nothing once it has resolved. */
  run(request: AgentRequest, emit: (event: AgentEvent) => void): Promise<AgentResult> {
    return new ChatTurn(this.ports, { inventory: this.inventory, kept: this.kept }, request, emit).run();
  }

  async searchTools(query: string, limit = 10): Promise<{ server: string; tool: string }[]> {
    return (await this.inventory.search(query, limit)).map(nameOf);
  }
}
