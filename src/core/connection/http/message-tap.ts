import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import type { HostError } from '../../base/errors';
import type { ChannelEvents } from '../channel';
import { readEnvelope } from '../envelope';
import { unreadableAnswer } from '../errors';
import { MAX_MESSAGE_BYTES, messageTooLarge } from '../limits';
import { parseJson } from '../parse-json';
import { withBoundedBody } from './bounded-body';

/** Tells the SDK that a stream has done its job, so that it does not resume it. */
const ANSWERED = 'data: {"jsonrpc":"2.0","id":"answered","result":{}}\n\n';

interface Tap extends Pick<ChannelEvents, 'message' | 'noise'> {
  /** The answer that this response was to carry is lost. */
  unreadable(cause: HostError): void;
}

export function isEventStream(response: Response): boolean {
  return /^text\/event-stream/i.test(response.headers.get('content-type') ?? '');
}

/** Takes the messages out of a response before the SDK sees them, because it drops any that has one member too many. */
export function tapMessages(response: Response, tap: Tap): Response {
  if (!response.body) return response;
  if (isEventStream(response)) return new Response(response.body.pipeThrough(eventTap(tap)), response);
  const bounded = withBoundedBody(response);
  const json = async (): Promise<[]> => {
    const text = await bounded.text();
    const value = parseJson(text);
    if (value !== undefined) tap.message(value);
    // Otherwise the request would wait out its timeout.
    if (!hasAnswer(value)) throw unreadableAnswer(text);
    return [];
  };
  return Object.assign(bounded, { json });
}

/** Leaves in the stream what the SDK needs to find its endpoint and to resume. */
function eventTap(tap: Tap): TransformStream<Uint8Array, Uint8Array> {
  const decoder = new StringDecoder('utf8');
  let passed = '';
  let tooLarge = false;
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onError: ({ type }) => (tooLarge ||= type === 'max-buffer-size-exceeded'),
    onRetry: (milliseconds) => (passed += `retry: ${milliseconds}\n\n`),
    onEvent({ id, event = 'message', data }) {
      if (id) passed += `id: ${id}\ndata:\n\n`;
      if (event === 'endpoint') passed += `event: endpoint\ndata: ${data.replaceAll('\n', '')}\n\n`;
      tooLarge ||= data.length > MAX_MESSAGE_BYTES;
      if (event !== 'message' || !data || tooLarge) return;
      const value = parseJson(data);
      if (value === undefined) return tap.noise(data);
      tap.message(value);
      if (hasAnswer(value)) passed += ANSWERED;
    },
  });
  return new TransformStream({
    transform(chunk, controller) {
      parser.feed(decoder.write(chunk));
      if (tooLarge) {
        tap.unreadable(messageTooLarge());
        controller.enqueue(Buffer.from(ANSWERED));
        return controller.terminate();
      }
      if (passed) controller.enqueue(Buffer.from(passed));
      passed = '';
    },
  });
}

function hasAnswer(value: unknown): boolean {
  const messages = [value].flat().map(readEnvelope);
  return messages.some((message) => message !== undefined && !('method' in message) && message.id !== undefined);
}
