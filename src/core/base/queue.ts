import { untilAborted } from './abort';

/** Runs jobs one at a time, in order. A job whose signal aborts while it waits never runs. */
export class Queue {
  private tail: Promise<unknown> = Promise.resolve();

  run<T>(job: () => PromiseLike<T>, signal?: AbortSignal): Promise<T> {
    const previous = this.tail;
    const result = untilAborted(previous, signal).then(job);
    this.tail = Promise.allSettled([previous, result]).then(() => undefined);
    return result;
  }
}
