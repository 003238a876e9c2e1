export type ErrorCode =
  /** The user or a rule said no. */
  | 'denied'
  /** Bad arguments, an unknown name, or settings that cannot be read. */
  | 'invalid'
  | 'cancelled'
  | 'timeout'
  /** The request was sent and no answer came, so its outcome is unknown. */
  | 'connectionLost'
  /** The server cannot be started or reached, so nothing was sent. */
  | 'unavailable'
  | 'needsSignIn'
  /** A stated limit was passed. */
  | 'limit'
  /** The server answered with an error, or with something unreadable. */
  | 'serverError';

export interface Diagnosis {
  nextStep?: string;
  /** The resolved command line, or the URL. */
  target?: string;
  /** An exit code, or the name of a signal. */
  exit?: number | string;
  stderr?: readonly string[];
}

/** A failure that the host can explain. `message` gives the cause in one sentence. */
export class HostError extends Error {
  override readonly name = 'HostError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly diagnosis: Diagnosis = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** `fetch` says only "fetch failed", and wraps the real cause. */
export function rootCause(error: unknown): unknown {
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner instanceof Error ? rootCause(inner) : error;
}

/** Gives `code` to a failure that has none of its own. */
export function asHostError(error: unknown, code: ErrorCode): HostError {
  return error instanceof HostError ? error : new HostError(code, messageOf(error), {}, { cause: error });
}

export function isCancellation(error: unknown): boolean {
  return error instanceof HostError && error.code === 'cancelled';
}

/** The cause, and the next step if one is known. A cause may end in a server's own words, with no full stop. */
export function explanationOf(error: unknown): string {
  const cause = messageOf(error);
  const nextStep = error instanceof HostError && error.diagnosis.nextStep;
  return nextStep ? `${cause}${/[.!?…。]$/.test(cause) ? '' : '.'} ${nextStep}` : cause;
}
