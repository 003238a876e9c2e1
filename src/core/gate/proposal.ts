import type { Tool } from '@modelcontextprotocol/client';
import type { Caller } from '../base/caller';
import type { JsonObject } from '../base/json';
import type { Server } from '../servers/types';
import type { SchemaCheck } from './arguments';
import type { RequestKind } from './types';

/** What a request would run, as things stand at this moment. */
export interface Target {
  kind: RequestKind;
  server: Server;
  launchId: string;
  schema: JsonObject;
  check: SchemaCheck;
  tool?: { definition: Tool; fingerprint: string };
  subjectOf(args: JsonObject): string;
  /** Whether the server itself listed what these arguments ask for. */
  isListed?(args: JsonObject): boolean;
  /** The most tokens that these arguments can spend. */
  costOf?(args: JsonObject): number;
}

export interface Proposal {
  target: Target;
  args: JsonObject;
  caller: Caller;
}
