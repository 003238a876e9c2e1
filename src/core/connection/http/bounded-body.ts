import { MAX_MESSAGE_BYTES, messageTooLarge } from '../limits';

/** Fails the body once one message in it passes the size limit. An event stream may carry any number of messages. */
export function withBoundedBody(response: Response, tooLarge: () => void): Response {
  if (!response.body) return response;
  const isStream = /^text\/event-stream/i.test(response.headers.get('content-type') ?? '');
  let size = 0;
  let tail = '';
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (isStream) {
        const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
        const blankLine = Math.max(bytes.lastIndexOf('\n\n'), bytes.lastIndexOf('\n\r\n'));
        if (blankLine >= 0) size = chunk.length - blankLine;
        else if (/\n\r?\n/.test(tail + bytes.toString('latin1', 0, 2))) size = chunk.length;
        tail = (tail + bytes.subarray(-2).toString('latin1')).slice(-2);
      }
      if (size <= MAX_MESSAGE_BYTES) return controller.enqueue(chunk);
      tooLarge();
      controller.error(messageTooLarge());
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}
