import { HostError, messageOf, type Diagnosis } from '../base/errors';
import { isObject } from '../base/json';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';

export const METHOD_NOT_FOUND = -32601;
export const UNSUPPORTED_VERSION = -32022;
export const URL_ELICITATION_REQUIRED = -32042;

/** A JSON-RPC error, as the server sent it. */
export class RpcError extends HostError {
  constructor(
    readonly rpcCode: number,
    readonly text: string,
    readonly data?: unknown,
  ) {
    super('serverError', t('The server answered with error {0}: {1}', rpcCode, oneLine(text, 4000)));
  }

  static from(error: unknown): RpcError {
    const { code, message, data } = isObject(error) ? error : { code: undefined, message: error, data: undefined };
    return new RpcError(
      Number.isInteger(Number(code)) ? Number(code) : -32603,
      typeof message === 'string' ? message : JSON.stringify(error ?? null),
      data,
    );
  }
}

export function isRpcError(error: unknown, code: number): error is RpcError {
  return error instanceof RpcError && error.rpcCode === code;
}

/** The server turned a request away unread, because it no longer knows our session. */
export class SessionExpired extends HostError {
  constructor(answer: HostError) {
    super('unavailable', t('The session has expired. {0}', answer.message), {
      target: answer.diagnosis.target,
      nextStep: t("Check the server's log."),
    });
  }
}

/** A request was sent, and the way back was lost. */
export class OutcomeUnknown extends HostError {
  constructor(
    readonly reason: string,
    diagnosis: Diagnosis,
  ) {
    super('connectionLost', t('{0}. The outcome is unknown.', reason.replace(/[.。]$/, '')), {
      ...diagnosis,
      nextStep: t('Check whether the request took effect before you run it again.'),
    });
  }
}

export function unreadableAnswer(detail: string): HostError {
  return new HostError('serverError', t("The server's answer cannot be read: {0}", oneLine(detail, 300)));
}

export function toHostError(error: unknown): HostError {
  return error instanceof HostError ? error : unreadableAnswer(messageOf(error));
}
