import { randomUUID } from 'node:crypto';
import { Emitter } from '../base/emitter';
import { canonicalJson, fingerprint, type JsonObject } from '../base/json';
import type { Redactor } from '../base/redactor';
import { type StateStore, Stored } from '../base/stores';
import type { Server, Servers } from '../servers/types';
import type { Allowance, Difference } from './approver';
import { definitionText } from './definition-text';
import type { Proposal, Target } from './proposal';
import type { Grant, Grants, RequestKind } from './types';

export const SAMPLING_ALLOWANCE: Allowance = { requests: 20, tokens: 100_000 };

export interface HeldGrant {
  id: string;
  identity: string;
  kind: RequestKind;
  /** What it is for. A URI is kept as its hash, because it may hold a secret. */
  key: string;
  subject: string;
  chatId?: string;
  launchId: string;
  fingerprint?: string;
  /** Kept for the diff, with secrets masked. */
  shown: { launch: JsonObject; definition?: JsonObject };
  left?: Allowance;
}

/** Grants for the workspace are stored. Those for a chat end with the window. */
export class GrantBook implements Grants {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private readonly stored: Stored<HeldGrant[]>;
  private held: readonly HeldGrant[];

  constructor(
    private readonly servers: Servers,
    workspaceState: StateStore,
    private readonly redactor: Redactor,
  ) {
    this.stored = new Stored<HeldGrant[]>(workspaceState, 'grants', 1, []);
    this.held = this.stored.get();
  }

  list(name: string): Grant[] {
    const server = this.servers.find(name);
    if (!server) return [];
    return this.held
      .filter(({ identity }) => identity === server.entry.identity)
      .map((grant) => ({
        id: grant.id,
        server: name,
        kind: grant.kind,
        subject: grant.subject,
        scope: grant.chatId === undefined ? 'workspace' : 'chat',
        stale: looksStale(grant, server),
      }));
  }

  revoke(id: string): Promise<void> {
    return this.replace(this.held.filter((grant) => grant.id !== id));
  }

  covering(proposal: Proposal): HeldGrant | undefined {
    const { target, args } = proposal;
    return this.relevantTo(proposal).find(
      (grant) =>
        isCurrent(grant, target) &&
        (!grant.left || (grant.left.requests > 0 && grant.left.tokens >= (target.costOf?.(args) ?? 0))),
    );
  }

  /** Why a grant that the user gave no longer holds. */
  lapse(proposal: Proposal): Omit<Difference, 'markReviewed'> | undefined {
    const { target } = proposal;
    const relevant = this.relevantTo(proposal);
    const grant = relevant.at(-1);
    if (!grant || relevant.some((each) => isCurrent(each, target))) return undefined;
    const what = grant.launchId === target.launchId ? 'definition' : 'launch';
    const textOf = ({ launch, definition }: HeldGrant['shown']): string =>
      (what === 'launch' ? `${canonicalJson(launch, 2)}\n\n` : '') + (definition ? definitionText(definition) : '');
    return { what, before: textOf(grant.shown), after: textOf(this.shownOf(target)) };
  }

  give(proposal: Proposal, scope: Grant['scope']): Promise<void> {
    const { target, args } = proposal;
    const chatId = scope === 'chat' ? proposal.caller.chatId : undefined;
    const replaced = this.relevantTo(proposal).filter((grant) => scope === 'workspace' || grant.chatId === chatId);
    const grant: HeldGrant = {
      id: randomUUID(),
      identity: target.server.entry.identity,
      kind: target.kind,
      key: keyOf(proposal),
      subject: this.redactor.text(target.subjectOf(args)),
      chatId,
      launchId: target.launchId,
      fingerprint: target.tool?.fingerprint,
      shown: this.shownOf(target),
      left: target.costOf && SAMPLING_ALLOWANCE,
    };
    return this.replace([...this.held.filter((each) => !replaced.includes(each)), grant]);
  }

  /** Takes effect at once, so that parallel requests cannot spend the same allowance. */
  spend(grant: HeldGrant, tokens: number): Promise<void> {
    const left = grant.left && { requests: grant.left.requests - 1, tokens: grant.left.tokens - tokens };
    return this.replace(this.held.map((each) => (each === grant ? { ...grant, left } : each)));
  }

  private relevantTo(proposal: Proposal): HeldGrant[] {
    const { kind, server } = proposal.target;
    const key = keyOf(proposal);
    return this.held.filter(
      (grant) =>
        grant.key === key &&
        grant.kind === kind &&
        grant.identity === server.entry.identity &&
        (grant.chatId === undefined || grant.chatId === proposal.caller.chatId),
    );
  }

  private shownOf({ server, tool }: Target): HeldGrant['shown'] {
    return this.redactor.json({ launch: server.plan?.review ?? {}, definition: tool?.definition });
  }

  private async replace(grants: readonly HeldGrant[]): Promise<void> {
    this.held = grants;
    this.changed.fire();
    await this.stored.set(grants.filter(({ chatId }) => chatId === undefined));
  }
}

function keyOf({ target, args }: Proposal): string {
  if (target.kind === 'sampling') return '';
  return target.kind === 'read' ? fingerprint(target.subjectOf(args)) : target.subjectOf(args);
}

function isCurrent(grant: HeldGrant, target: Target): boolean {
  return grant.launchId === target.launchId && grant.fingerprint === target.tool?.fingerprint;
}

/** Judged on the catalog at hand, which may be the cached one with its secrets masked. It decides nothing. */
function looksStale(grant: HeldGrant, server: Server): boolean {
  if (grant.launchId !== server.plan?.id) return true;
  if (grant.kind !== 'tool' || !server.catalog) return false;
  const tool = server.enabledTools.get(grant.key) ?? server.catalog.tools.find(({ name }) => name === grant.key);
  return !tool || ![grant.fingerprint, fingerprint(grant.shown.definition ?? null)].includes(fingerprint(tool));
}
