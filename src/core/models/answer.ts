import { isObject, type JsonObject } from '../base/json';
import { ThinkFilter } from './think-filter';
import { ToolCalls } from './tool-calls';

/** One answer, as its chunks arrive. */
export class Answer {
  readonly calls = new ToolCalls();
  /** Never shown. DeepSeek and OpenRouter want these fields back beside the calls that they led to. */
  readonly reasoning: { reasoning_content?: string; reasoning_details?: unknown[] } = {};
  finishReason: string | undefined;
  hasStarted = false;
  private readonly think = new ThinkFilter();

  /** Returns the text that `chunk` adds. A whole completion reads as one chunk. */
  add(chunk: unknown): string {
    const choice: unknown = isObject(chunk) && Array.isArray(chunk.choices) ? chunk.choices[0] : undefined;
    if (!isObject(choice)) return '';
    this.hasStarted = true;
    if (typeof choice.finish_reason === 'string' && choice.finish_reason) this.finishReason = choice.finish_reason;
    const delta = choice.delta ?? choice.message;
    if (!isObject(delta)) return '';
    if (Array.isArray(delta.tool_calls)) for (const fragment of delta.tool_calls) this.calls.add(fragment);
    this.addReasoning(delta);
    return this.think.push(textOf(delta.content) + textOf(delta.refusal));
  }

  /** The text that was held back. */
  end(): string {
    return this.think.end();
  }

  private addReasoning({ reasoning_content: text, reasoning_details: details }: JsonObject): void {
    if (typeof text === 'string') this.reasoning.reasoning_content = (this.reasoning.reasoning_content ?? '') + text;
    if (Array.isArray(details)) (this.reasoning.reasoning_details ??= []).push(...(details as unknown[]));
  }
}

function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map(textOf).join('');
  if (isObject(content)) return content.type === 'text' ? textOf(content.text) : '';
  return typeof content === 'string' ? content : '';
}
