import { asHostError, HostError } from '../base/errors';
import type { Redactor } from '../base/redactor';

/** Leaves out `cause`, which can hold a secret anywhere. */
export function maskError(error: unknown, redactor: Redactor): HostError {
  const { code, message, diagnosis } = asHostError(error, 'unavailable');
  return new HostError(code, redactor.text(message), redactor.json(diagnosis));
}
