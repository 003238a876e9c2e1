import { randomUUID } from 'node:crypto';
import { untilAborted } from '../base/abort';
import type { ChatModel, ModelRequest, ToolCallPart } from '../base/chat-model';

/** One answer of the model. What it said before a failure or a stop stays readable. */
export class Reply {
  text = '';
  readonly calls: ToolCallPart[] = [];

  constructor(private readonly usedIds: Set<string>) {}

  /** Returns on abort even when the model ignores it. */
  async read(
    model: ChatModel,
    request: ModelRequest,
    signal: AbortSignal,
    show: (text: string) => void,
  ): Promise<void> {
    const parts = model.send(request, signal)[Symbol.asyncIterator]();
    try {
      for (let next; !(next = await untilAborted(parts.next(), signal)).done;) {
        const part = next.value;
        if (part.type === 'text') {
          this.text += part.text;
          show(part.text);
        } else {
          this.calls.push({ ...part, id: this.uniqueId(part.id) });
        }
      }
    } finally {
      parts.return?.().catch(() => undefined);
    }
  }

  /** Some local models give every call the same id, or none, and providers refuse such a history. */
  private uniqueId(proposed: string): string {
    const id = proposed && !this.usedIds.has(proposed) ? proposed : `call_${randomUUID().slice(0, 8)}`;
    this.usedIds.add(id);
    return id;
  }
}
