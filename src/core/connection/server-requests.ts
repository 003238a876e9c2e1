import { ProtocolError, specTypeSchemas } from '@modelcontextprotocol/client';
import { HostError, messageOf, type ErrorCode } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { conform, type Schema } from './conform';
import { METHOD_NOT_FOUND } from './errors';
import type { RequestContext, RequestHandlers } from './types';

const RPC_CODES: Partial<Record<ErrorCode, number>> = { denied: -1, invalid: -32602 };

class NotOffered extends HostError {
  constructor(method: unknown) {
    super('serverError', t('The server asked for {0}, which MCP Host does not offer it.', oneLine(String(method))));
  }
}

/** Answers what a server asks of us, whether by a request of its own, inside a result or inside a task. */
export async function answerRequest(
  { roots, sampling, elicitation }: RequestHandlers,
  request: unknown,
  context: RequestContext,
): Promise<JsonObject> {
  const { method, params: given } = isObject(request) ? request : ({} as JsonObject);
  const params = isObject(given) ? given : {};
  if (method === 'roots/list' && roots) return { roots: roots.list() };
  if (method === 'sampling/createMessage' && sampling) {
    return sampling.createMessage(checked(specTypeSchemas.CreateMessageRequestParams, params), context);
  }
  if (method === 'elicitation/create' && elicitation) {
    const question =
      params.mode === 'url'
        ? checked(specTypeSchemas.ElicitRequestURLParams, { elicitationId: '', ...params })
        : checked(specTypeSchemas.ElicitRequestFormParams, { ...params, mode: params.mode ?? 'form' });
    return elicitation.elicit(question, context);
  }
  throw new NotOffered(method);
}

/** What a legacy server is told when its request fails. */
export function rpcErrorFor(error: unknown): ProtocolError {
  const code = error instanceof NotOffered ? METHOD_NOT_FOUND : error instanceof HostError && RPC_CODES[error.code];
  return new ProtocolError(code || -32603, messageOf(error));
}

function checked<T>(schema: Schema<T>, params: JsonObject): T {
  const outcome = conform(schema, withoutNulls(params), 0);
  if ('value' in outcome) return outcome.value;
  throw new HostError('invalid', t("The server's request cannot be read: {0}", oneLine(outcome.problem)));
}

/** Some SDKs write every absent field as null. Lists are left alone, because a null in a message can be data. */
function withoutNulls(fields: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name, isObject(value) ? withoutNulls(value) : value]),
  );
}
