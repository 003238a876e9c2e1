import { HostError, messageOf } from '../base/errors';
import type { Redactor } from '../base/redactor';

export function toHostError(error: unknown): HostError {
  return error instanceof HostError ? error : new HostError('unavailable', messageOf(error));
}

/** Leaves out `cause`, which can hold a secret anywhere. */
export function maskError(error: unknown, redactor: Redactor): HostError {
  const { code, message, diagnosis } = toHostError(error);
  return new HostError(code, redactor.text(message), redactor.json(diagnosis));
}
