import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import type { LaunchPlan } from '../config/types';
import type { Connection } from '../connection/types';
import { RestartPolicy, worthAskingAgain } from './restart-policy';
import { Run, type RunOptions } from './run';
import type { ServerLog } from './server-log';
import type { Catalog, ServerState } from './types';

interface Owner {
  /** Throws when the server may not start. */
  describeRun(): Omit<RunOptions, 'name' | 'after' | 'on'>;
  connected(connection: Connection): void;
  disconnected(): void;
  listed(catalog: Catalog): void;
  stateChanged(): void;
  needsMoreScope(): boolean;
}

/** At most one run of a server at a time, and what follows when it fails. */
export class Lifecycle {
  state: ServerState = { kind: 'stopped' };
  private run?: Run;
  private backoff?: { over: Promise<void>; cancel(): void };
  /** Answers every use until the user starts the server or its launch changes. */
  private lastingFailure?: HostError;
  private readonly restarts = new RestartPolicy();

  constructor(
    private readonly name: string,
    private readonly log: ServerLog,
    private gone: Promise<void>,
    private readonly owner: Owner,
  ) {}

  get running(): Run | undefined {
    return this.run?.isRunning ? this.run : undefined;
  }

  get isWanted(): boolean {
    return Boolean(this.run ?? this.backoff);
  }

  /** Starts it in the background. */
  begin(): void {
    this.whenRunning().catch(() => undefined); // The state gives the cause.
  }

  /** Follows a restart to the run that replaces the one it waited for. */
  async whenRunning(): Promise<Run> {
    if (!this.isWanted && !this.lastingFailure) this.launch();
    for (let { run, backoff } = this; run || backoff; { run, backoff } = this) {
      await (run?.started ?? backoff?.over);
      if (run?.isRunning) return run;
      if (run?.error) throw run.error;
    }
    throw this.lastingFailure ?? new HostError('unavailable', t('"{0}" was stopped before it had started.', this.name));
  }

  announceRootsChanged(): void {
    this.run?.announceRootsChanged();
  }

  forgetFailures(): void {
    this.lastingFailure = undefined;
    this.restarts.reset();
    this.backoff?.cancel();
  }

  /** Resolves when its processes are gone. */
  end(): Promise<void> {
    if (this.state.kind !== 'stopped') this.reset();
    return this.gone;
  }

  reset(): void {
    if (this.run) this.log.write('info', t('Stopped.'));
    this.release();
    this.forgetFailures();
    this.enter({ kind: 'stopped' });
  }

  private launch(): void {
    const description = this.owner.describeRun();
    // Describing it can change the state, and a listener to that may have started it.
    if (this.run) return;
    const { plan } = description;
    const run: Run = new Run({
      ...description,
      name: this.name,
      after: this.gone,
      on: {
        started: (connection, catalog) => this.started(run, connection, catalog),
        failedToStart: (error) => this.failed(run, plan, error, 'start'),
        lost: (error) => this.failed(run, plan, error, 'crash'),
        catalogChanged: (catalog) => this.owner.listed(catalog),
        answered: () => this.answered(),
        requestFailed: (error) => {
          // The connection stays: other calls may be in flight, and may need no more than they have.
          if (error.code === 'needsSignIn') this.enter({ kind: 'needsSignIn', error });
        },
      },
    });
    this.run = run;
    this.log.write('info', t('Starting {0}', plan.summary));
    this.enter({ kind: 'starting', since: Date.now() });
  }

  private started(run: Run, connection: Connection, catalog: Catalog): void {
    this.log.write('info', t('Running, on protocol {0}.', connection.info.protocolVersion));
    this.owner.connected(connection);
    this.owner.listed(catalog);
    if (this.run === run) this.enter({ kind: 'running' });
  }

  private answered(): void {
    this.restarts.reset();
    if (this.state.kind === 'needsSignIn' && !this.owner.needsMoreScope()) this.enter({ kind: 'running' });
  }

  private failed(run: Run, plan: LaunchPlan, error: HostError, stage: 'start' | 'crash'): void {
    const { ageMs } = run;
    this.release();
    this.log.failure(error);
    const recovering = error.code !== 'needsSignIn' && (stage === 'crash' || this.restarts.recovering);
    const delayMs = recovering ? this.restarts.crashed(stage === 'crash' ? ageMs : 0) : undefined;
    if (delayMs !== undefined) {
      this.launchAfter(delayMs);
      return this.enter({ kind: 'failed', error, retrying: true });
    }
    const cause = stage === 'crash' && recovering ? this.givenUp(error) : error;
    if (stage === 'crash' ? recovering : !worthAskingAgain(plan, error, ageMs)) this.lastingFailure = cause;
    this.restarts.reset();
    this.enter(
      error.code === 'needsSignIn' ? { kind: 'needsSignIn', error } : { kind: 'failed', error: cause, retrying: false },
    );
  }

  private givenUp({ message, diagnosis }: HostError): HostError {
    return new HostError('unavailable', t('"{0}" keeps crashing, and was not restarted. {1}', this.name, message), {
      ...diagnosis,
      nextStep: t('Read its log, then start it again.'),
    });
  }

  private launchAfter(delayMs: number): void {
    let finish: () => void;
    const over = new Promise<void>((resolve) => (finish = resolve));
    const cancel = (): void => {
      clearTimeout(timer);
      this.backoff = undefined;
      finish();
    };
    const timer = setTimeout(() => {
      cancel();
      this.begin();
    }, delayMs);
    this.backoff = { over, cancel };
  }

  private release(): void {
    const { run } = this;
    this.run = undefined;
    this.owner.disconnected();
    if (run) this.gone = run.close();
  }

  private enter(state: ServerState): void {
    this.state = state;
    this.owner.stateChanged();
  }
}
