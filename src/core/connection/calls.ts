import type { Progress } from '@modelcontextprotocol/client';
import { cancelledError, untilAborted } from '../base/abort';
import type { Caller } from '../base/caller';
import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import { toHostError } from './errors';
import type { CallOptions, RequestContext } from './types';

/** A timer set for longer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One piece of work for a server, which may take several requests. It ends if the server stays silent. */
export class Call {
  private readonly controller = new AbortController();
  private readonly timer: NodeJS.Timeout;
  private holds = 0;
  /** Aborts when the call is given up, with a `HostError` as its reason. */
  readonly signal = this.controller.signal;
  /** Set by whoever needs to know that the call is over, however it ended. */
  endListeners?: Set<() => void>;

  constructor(
    readonly token: number,
    readonly options: CallOptions,
    readonly timeoutMs: number,
    paused: () => boolean,
  ) {
    const expire = (): void => {
      if (this.holds > 0 || paused()) return;
      this.abort(
        new HostError('timeout', t('The server did not answer within {0} s.', timeoutMs / 1000), {
          nextStep: t('If it needs longer, raise "timeout" in its settings.'),
        }),
      );
    };
    this.timer = setTimeout(expire, Math.min(timeoutMs, LONGEST_TIMER_MS));
  }

  /** The server showed a sign of life, so its time starts again. */
  touch(): void {
    this.timer.refresh();
  }

  report(progress: Progress): void {
    this.touch();
    this.options.onProgress?.(progress);
  }

  /** Stops the clock while it is not the server that we wait for. */
  async holding<T>(work: () => Promise<T>): Promise<T> {
    this.holds++;
    try {
      return await work();
    } finally {
      this.holds--;
      this.touch();
    }
  }

  abort(reason: HostError): void {
    this.controller.abort(reason);
  }

  end(): void {
    clearTimeout(this.timer);
    for (const listener of this.endListeners ?? []) listener();
  }
}

/** The calls in flight on one connection. */
export class Calls {
  private readonly active = new Map<number, Call>();
  /** Those made for someone, as opposed to the connection's own housekeeping. */
  private readonly attended = new Set<Call>();
  private lastToken = 0;
  private holds = 0;
  private readonly paused = (): boolean => this.holds > 0;

  constructor(private readonly timeoutMs: () => number) {}

  /** `work` must settle soon after the call's signal aborts. */
  async run<T>(options: CallOptions, work: (call: Call) => Promise<T>, timeoutMs = this.timeoutMs()): Promise<T> {
    if (options.signal?.aborted) throw cancelledError();
    const call = new Call(++this.lastToken, options, timeoutMs, this.paused);
    const cancel = (): void => call.abort(cancelledError());
    options.signal?.addEventListener('abort', cancel);
    this.active.set(call.token, call);
    try {
      return await work(call);
    } catch (error) {
      throw toHostError(call.signal.aborted ? call.signal.reason : error);
    } finally {
      options.signal?.removeEventListener('abort', cancel);
      this.active.delete(call.token);
      this.attended.delete(call);
      call.end();
    }
  }

  /** Marks `call` as one that a request from the server may belong to. */
  attend(call: Call): void {
    this.attended.add(call);
  }

  find(token: unknown): Call | undefined {
    return this.active.get(Number(token));
  }

  abortAll(reason: HostError): void {
    for (const call of this.active.values()) call.abort(reason);
  }

  /**
   * A legacy server does not say which call its request belongs to. So every clock stops meanwhile, and the request lasts
   * while any call that it could belong to does.
   */
  async serve<T>(withdrawn: AbortSignal, answer: (context: RequestContext) => Promise<T>): Promise<T> {
    const suspects = [...this.attended];
    const orphaned = new AbortController();
    let remaining = suspects.length;
    const ended = (): void => {
      if (--remaining === 0) orphaned.abort();
    };
    for (const call of suspects) (call.endListeners ??= new Set()).add(ended);
    this.holds++;
    try {
      const signal = AbortSignal.any([withdrawn, orphaned.signal]);
      return await untilAborted(answer({ signal, caller: soleCaller(suspects) }), signal);
    } finally {
      this.holds--;
      for (const call of this.active.values()) call.touch();
      for (const call of suspects) call.endListeners?.delete(ended);
    }
  }
}

function soleCaller(calls: Call[]): Caller | undefined {
  const [first, ...others] = calls.map((call) => call.options.caller);
  const same = (other: Caller | undefined): boolean =>
    other?.origin === first?.origin && other?.chatId === first?.chatId && other?.model?.id === first?.model?.id;
  return others.every(same) ? first : undefined;
}
