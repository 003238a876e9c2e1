import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '../base/json';

export type Incoming =
  | { kind: 'request'; id: RequestId; method: string; params: JsonObject }
  | { kind: 'notification'; method: string; params: JsonObject }
  | { kind: 'result'; id: RequestId; result: JsonObject }
  | { kind: 'error'; id: RequestId | undefined; error: unknown };

/** Reads a JSON-RPC message whose meaning is plain, despite extra or null members. */
export function readEnvelope(value: unknown): Incoming | undefined {
  if (!isObject(value)) return undefined;
  const { method, result, error } = value;
  const id = typeof value.id === 'string' || typeof value.id === 'number' ? value.id : undefined;
  // A JSON log line may have a `method`, an `id` or an `error` too.
  const declared = 'jsonrpc' in value;
  if (declared && typeof method === 'string' && result === undefined && error === undefined) {
    const params = withoutBadMeta(value.params);
    return id === undefined ? { kind: 'notification', method, params } : { kind: 'request', id, method, params };
  }
  if (declared && error !== undefined && error !== null) return { kind: 'error', id, error };
  if (declared && id !== undefined && result !== undefined)
    return { kind: 'result', id, result: withoutBadMeta(result) };
  return undefined;
}

function withoutBadMeta(value: unknown): JsonObject {
  if (!isObject(value)) return {};
  return '_meta' in value && !isObject(value._meta) ? { ...value, _meta: undefined } : value;
}

/** The exact form, which is all that the SDK accepts. */
export function strictMessage({ kind: _kind, ...members }: Incoming): JSONRPCMessage {
  return { jsonrpc: '2.0', ...members } as JSONRPCMessage;
}
