import type { CompleteRequestParams, GetPromptResult, ReadResourceResult, Tool } from '@modelcontextprotocol/client';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { cancelledError, untilAborted } from '../base/abort';
import type { Disposable } from '../base/emitter';
import { HostError, messageOf } from '../base/errors';
import { t } from '../base/l10n';
import type { LaunchPlan, ServerEntry, Surroundings } from '../config/types';
import { Login } from '../connection/oauth/login';
import type { CallOptions, Connection } from '../connection/types';
import { admit, type Admission } from './admission';
import { Lifecycle } from './lifecycle';
import { maskError } from './mask-error';
import { define, sameLaunch, type Definition } from './reconcile';
import { rootsOf } from './roots';
import type { Run, RunOptions } from './run';
import { ServerLog } from './server-log';
import type { Services } from './services';
import { Subscriptions } from './subscriptions';
import { ToolSwitches } from './tool-switches';
import { Trace } from './trace';
import type { Catalog, LiveServer, Server, ServerChange, ServerState } from './types';

/** One settings entry: what it may launch and what is known of it. `Lifecycle` keeps the launch going. */
export class Supervisor implements Server {
  readonly log: ServerLog;
  readonly trace: Trace;
  catalog: Catalog | undefined;
  roots: readonly string[];
  private readonly lifecycle: Lifecycle;
  private readonly subscriptions: Subscriptions;
  private readonly switches: ToolSwitches;
  private admission: Admission;
  private login?: Login;
  private removed = false;

  constructor(
    public definition: Definition,
    private surroundings: Surroundings,
    private readonly services: Services,
    predecessorGone: Promise<void>,
  ) {
    this.log = new ServerLog(services.redactor);
    this.trace = new Trace(services.redactor);
    this.subscriptions = new Subscriptions((error) => this.log.write('warning', messageOf(error)));
    this.switches = new ToolSwitches(services.workspaceState, this.entry.identity);
    this.roots = rootsOf(this.entry.policy, surroundings);
    this.lifecycle = new Lifecycle(this.name, this.log, predecessorGone, {
      describeRun: () => this.describeRun(),
      connected: (connection) => void this.subscriptions.attach(connection),
      disconnected: () => this.subscriptions.detach(),
      listed: (catalog) => this.remember(catalog),
      stateChanged: () => this.fire('state'),
      needsMoreScope: () => this.login?.needsMoreScope ?? false,
    });
    this.admission = admit(definition, surroundings.trusted, services.consent);
    this.recall();
  }

  get name(): string {
    return this.entry.name;
  }

  get entry(): ServerEntry {
    return this.definition.entry;
  }

  get plan(): LaunchPlan | undefined {
    return this.definition.plan;
  }

  get state(): ServerState {
    return this.admission.plan ? this.lifecycle.state : this.admission.state;
  }

  get enabledTools(): ReadonlyMap<string, Tool> {
    return this.switches.enabled(this.catalog?.tools, this.entry.policy);
  }

  get signedIn(): boolean {
    return this.login?.signedIn ?? false;
  }

  /** Starts it unasked only if it is eager, or to learn its catalog. */
  startIfDue(): void {
    if (this.admission.plan && (this.entry.policy.start === 'eager' || !this.catalog)) this.lifecycle.begin();
  }

  update(definition: Definition, surroundings: Surroundings, change: 'relaunch' | 'policyOnly'): void {
    const before = { policy: this.entry.policy, roots: this.roots, wasWanted: this.lifecycle.isWanted };
    const { policy } = definition.entry;
    const roots = rootsOf(policy, surroundings);
    const rootsChanged = !isDeepStrictEqual(roots, before.roots);
    if (rootsChanged) this.roots = roots;
    this.surroundings = surroundings;
    this.definition = definition;
    if (change === 'relaunch' || policy.disabled !== before.policy.disabled) {
      this.readmit();
      if (before.wasWanted && this.admission.plan) this.lifecycle.begin();
      else this.startIfDue();
    } else {
      if (rootsChanged) this.lifecycle.announceRootsChanged();
      if (policy.start !== before.policy.start && this.state.kind === 'stopped') this.startIfDue();
    }
    if (rootsChanged || !isDeepStrictEqual(policy, before.policy)) this.fire('policy');
  }

  /** Plans afresh, since `envFile` or the user's consent may have changed with no change of settings. */
  replan(): void {
    const definition = define(this.entry, this.surroundings.trusted);
    const { plan } = admit(definition, this.surroundings.trusted, this.services.consent);
    if (sameLaunch(definition, this.definition) && plan?.id === this.admission.plan?.id) return;
    this.definition = definition;
    this.readmit();
  }

  async live(signal?: AbortSignal): Promise<LiveServer> {
    if (signal?.aborted) throw cancelledError();
    const run = this.lifecycle.running ?? (await untilAborted(this.whenRunning(), signal));
    return run.mustRelist ? untilAborted(run.live(), signal) : run.live();
  }

  async settled(): Promise<void> {
    await this.lifecycle.running?.pendingLists;
  }

  async start(): Promise<void> {
    if (this.state.kind === 'needsSignIn') void this.lifecycle.end();
    this.lifecycle.forgetFailures();
    await this.live();
  }

  stop(): Promise<void> {
    this.login?.cancel();
    return this.lifecycle.end();
  }

  restart(): Promise<void> {
    void this.lifecycle.end();
    return this.start();
  }

  async signIn(): Promise<void> {
    this.admittedPlan();
    const { login } = this;
    if (!login) throw new HostError('invalid', t('"{0}" is a local server, and has no sign-in.', this.name));
    // The server's refusal says where to sign in and for what.
    if (this.state.kind !== 'needsSignIn') {
      await this.start().catch((error: unknown) => {
        if (!login.knowsLaunch) throw error;
      });
    }
    await login.signIn().catch((cause: unknown) => {
      const error = maskError(cause, this.services.redactor);
      this.log.failure(error);
      throw error;
    });
    await this.restart();
  }

  async signOut(): Promise<void> {
    if (!this.login) return;
    // What it listed belongs to the account.
    const gone = this.lifecycle.end();
    this.remember(undefined);
    await Promise.all([gone, this.login.signOut()]);
  }

  async switchTools(names: readonly string[], on: boolean): Promise<void> {
    await this.switches.set(names, on);
    this.fire('policy');
  }

  readResource(uri: string, options: CallOptions = {}): Promise<ReadResourceResult> {
    return this.send(options, (connection) => connection.readResource(uri, options));
  }

  getPrompt(name: string, args: Record<string, string>, options: CallOptions = {}): Promise<GetPromptResult> {
    return this.send(options, (connection) => connection.getPrompt(name, args, options));
  }

  complete(params: CompleteRequestParams, options: CallOptions = {}): Promise<string[]> {
    return this.send(options, (connection) => connection.complete(params, options));
  }

  watchResource(uri: string, changed: () => void): Disposable {
    return this.subscriptions.watch(uri, changed);
  }

  /** For good: whoever still holds this object can start nothing with it. */
  remove(): Promise<void> {
    this.removed = true;
    return this.stop();
  }

  private async send<T>({ signal }: CallOptions, request: (connection: Connection) => Promise<T>): Promise<T> {
    if (signal?.aborted) throw cancelledError();
    return (this.lifecycle.running ?? (await untilAborted(this.whenRunning(), signal))).send(request);
  }

  private async whenRunning(): Promise<Run> {
    // A fixed `envFile` is a new launch, which does not inherit the failure of the old one.
    if (!this.lifecycle.isWanted) this.admittedPlan();
    return this.lifecycle.whenRunning().catch((error: unknown) => {
      throw this.admission.plan ? error : this.admission.error;
    });
  }

  private admittedPlan(): LaunchPlan {
    if (this.removed) throw new HostError('unavailable', t('"{0}" is no longer in the settings.', this.name));
    this.replan();
    if (!this.admission.plan) throw this.admission.error;
    return this.admission.plan;
  }

  private describeRun(): Pick<RunOptions, 'plan' | 'redactor' | 'knownCatalog' | 'prepare' | 'output'> {
    const plan = this.admittedPlan();
    const { services, catalog, login } = this;
    return {
      plan,
      redactor: services.redactor,
      knownCatalog: catalog,
      prepare: async () => {
        const { launch, sensitive } = plan.complete(await services.secretValues(this.entry, plan));
        for (const value of sensitive) services.redactor.add(value);
        await services.launches.run(() => nextTurn());
        this.trace.forgetUnanswered();
        return {
          launch,
          clientVersion: services.clientVersion,
          watchdog: services.watchdog,
          knownEra: catalog?.info.bestEra ?? catalog?.info.era,
          timeoutMs: () => this.entry.policy.timeoutMs,
          handlers: services.requestHandlers(this),
          authorize: launch.kind === 'http' ? await login?.authorizer(launch) : undefined,
        };
      },
      output: {
        log: (source, text) => this.log.write(source, text),
        traffic: (direction, message) => this.trace.record(direction, message),
        resourceUpdated: (uri) => this.subscriptions.updated(uri),
      },
    };
  }

  private readmit(): void {
    const { catalog } = this;
    this.login?.cancel();
    this.admission = admit(this.definition, this.surroundings.trusted, this.services.consent);
    this.recall();
    this.lifecycle.reset();
    if (this.catalog !== catalog) this.fire('catalog');
  }

  private recall(): void {
    const { plan } = this.admission;
    const { identity } = this.entry;
    this.catalog = plan && this.services.cache.read({ identity, planId: plan.id });
    this.login =
      plan?.kind === 'http'
        ? new Login({ name: this.name, identity, address: plan.summary }, this.services, () => this.fire('state'))
        : undefined;
  }

  private remember(catalog: Catalog | undefined): void {
    if (this.plan) this.services.cache.save({ identity: this.entry.identity, planId: this.plan.id }, catalog);
    if (catalog === this.catalog) return;
    this.catalog = catalog;
    this.fire('catalog');
  }

  private fire(what: ServerChange['what']): void {
    if (!this.removed) this.services.changed({ server: this, what });
  }
}
