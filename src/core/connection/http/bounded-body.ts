import { MAX_MESSAGE_BYTES, messageTooLarge } from '../limits';

/** Fails the body once one message in it passes the size limit. An event stream may carry any number of messages. */
export function withBoundedBody(response: Response, tooLarge: () => void): Response {
  if (!response.body) return response;
  const isStream = /^text\/event-stream/i.test(response.headers.get('content-type') ?? '');
  let size = 0;
  let tail = '';
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      const ending = isStream ? lastEventEnd(bytes, tail) : -1;
      const longest = size + (ending < 0 ? bytes.length : ending);
      size = ending < 0 ? longest : bytes.length - ending;
      tail = (tail + bytes.subarray(-2).toString('latin1')).slice(-2);
      if (longest <= MAX_MESSAGE_BYTES) return controller.enqueue(chunk);
      tooLarge();
      controller.error(messageTooLarge());
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}

/** An event ends with a blank line, which may have begun in `tail`, the end of the chunk before. */
function lastEventEnd(bytes: Buffer, tail: string): number {
  const within = Math.max(bytes.lastIndexOf('\n\n'), bytes.lastIndexOf('\n\r\n'));
  return within < 0 && /\n\r?\n/.test(tail + bytes.toString('latin1', 0, 2)) ? 0 : within;
}
