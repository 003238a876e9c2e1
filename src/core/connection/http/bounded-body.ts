import { MAX_MESSAGE_BYTES, messageTooLarge } from '../limits';

/** Fails the body once it passes the size limit. */
export function withBoundedBody(response: Response, tooLarge?: () => void): Response {
  if (!response.body) return response;
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= MAX_MESSAGE_BYTES) return controller.enqueue(chunk);
      tooLarge?.();
      controller.error(messageTooLarge());
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}
