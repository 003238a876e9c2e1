import type { JsonObject } from '../base/json';
import type { Redactor } from '../base/redactor';
import { BoundedLog, head } from './bounded-log';

const MESSAGE_BUDGET = 4000;
const COST_OF_A_VALUE = 8;
const MAX_UNANSWERED = 1000;

type Direction = 'sent' | 'received';

/** JSON-RPC traffic. Only the start of a message is copied, so a large one costs what a small one does. */
export class Trace extends BoundedLog {
  private readonly unanswered = { sent: new Map<unknown, Request>(), received: new Map<unknown, Request>() };
  private budget = 0;

  constructor(private readonly redactor: Redactor) {
    super();
  }

  record(direction: Direction, message: JsonObject): void {
    const { id, method } = message;
    const now = performance.now();
    let request: Request | undefined;
    if (typeof method !== 'string') {
      const requests = this.unanswered[direction === 'sent' ? 'received' : 'sent'];
      request = requests.get(id);
      requests.delete(id);
    } else if (id !== undefined) {
      const requests = this.unanswered[direction];
      requests.set(id, { method, at: now });
      if (requests.size > MAX_UNANSWERED) requests.delete(requests.keys().next().value);
    }
    this.budget = MESSAGE_BUDGET;
    const label = this.excerpt(request?.method ?? method ?? '?');
    const number = this.excerpt(id);
    const body = this.excerpt(message.params ?? message.result ?? message.error);
    this.keep(direction, 'error' in message, [label, number, body], request && now - request.at);
  }

  /** A new connection numbers its requests anew. */
  forgetUnanswered(): void {
    this.unanswered.sent.clear();
    this.unanswered.received.clear();
  }

  // Apart from `record`, so that the closure cannot hold on to the message.
  private keep(direction: Direction, failed: boolean, parts: unknown[], elapsedMs: number | undefined): void {
    this.append(failed ? 'error' : 'info', MESSAGE_BUDGET - this.budget, () => {
      const [label, number, body] = this.redactor.json(parts);
      return [
        direction === 'sent' ? '→' : '←',
        JSON.stringify(label).slice(1, -1),
        number !== undefined && `#${JSON.stringify(number)}`,
        elapsedMs !== undefined && `(${elapsedMs.toFixed(1)} ms)`,
        JSON.stringify(body),
      ]
        .filter(Boolean)
        .join(' ');
    });
  }

  private excerpt(value: unknown): unknown {
    this.budget -= COST_OF_A_VALUE;
    if (typeof value === 'string') {
      const kept = head(value, Math.max(this.budget, 100), this.redactor);
      this.budget -= kept.length;
      return kept;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      const items: unknown[] = [];
      for (const item of value) {
        if (this.budget <= 0) return [...items, `… (${value.length})`];
        items.push(this.excerpt(item));
      }
      return items;
    }
    const fields: JsonObject = {};
    for (const key in value) {
      if (this.budget <= 0) return { ...fields, '…': '…' };
      fields[this.excerpt(key) as string] = this.excerpt((value as JsonObject)[key]);
    }
    return fields;
  }
}

interface Request {
  method: string;
  at: number;
}
