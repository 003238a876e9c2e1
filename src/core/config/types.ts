import type { JsonObject } from '../base/json';

export type Scope = 'user' | 'workspace' | 'folder';

/** A workspace folder on disk. Virtual folders never reach the core. */
export interface Folder {
  name: string;
  path: string;
}

/** One setting's value in one scope, as typed. */
export interface SettingsSource {
  scope: Scope;
  folder?: Folder;
  value: unknown;
}

export type SettingPath = (string | number)[];

export interface SettingsDiagnostic {
  source: SettingsSource;
  /** Where in the setting's value the problem is. */
  path: SettingPath;
  severity: 'error' | 'warning';
  message: string;
}

/** What variables are resolved against. */
export interface Surroundings {
  trusted: boolean;
  /** Tells this workspace from every other. */
  workspaceId: string;
  folders: readonly Folder[];
  home: string;
  env: Readonly<Record<string, string | undefined>>;
}

/** The fields that can change without a relaunch. */
export interface Policy {
  timeoutMs: number;
  start: 'onDemand' | 'eager';
  /** Every folder, none, or these absolute paths. */
  roots: boolean | readonly string[];
  includeTools?: readonly string[];
  excludeTools: readonly string[];
  disabled: boolean;
}

export interface ServerEntry {
  name: string;
  /** The name as typed. It differs from `name` only when two folders define the same one. */
  key: string;
  scope: Scope;
  definedAt: { source: SettingsSource; path: SettingPath };
  /** The name and where it is defined. Caches, logins and secrets hang on this, never on what a server calls itself. */
  identity: string;
  policy: Policy;
  /** The absolute path of the entry's `envFile`, if it may be launched. */
  envFile?: string;
  /** Reads `envFile` anew each time. Throws a `HostError` that names the cause when the entry cannot be launched. */
  plan(): LaunchPlan;
}

export interface LaunchPlan {
  /** Changes whenever the entry would run something else. Consent, grants and caches are tied to it. */
  id: string;
  kind: Launch['kind'];
  /** The command line or URL, safe to show. */
  summary: string;
  /** Everything that the user agrees to, safe to show. */
  review: JsonObject;
  secretNames: readonly string[];
  /** `sensitive` lists the values that must never be shown. */
  complete(secrets: Readonly<Record<string, string>>): { launch: Launch; sensitive: string[] };
}

export type Launch = StdioLaunch | HttpLaunch;

export interface StdioLaunch {
  kind: 'stdio';
  command: string;
  args: string[];
  cwd: string;
  /** Only what the entry names. The connection adds the system variables. */
  env: Record<string, string>;
  framing: 'lines' | 'headers';
}

export interface HttpLaunch {
  kind: 'http';
  url: string;
  headers: Record<string, string>;
  transport: 'auto' | 'http' | 'sse';
  oauth: OAuthSettings;
}

export interface OAuthSettings {
  clientId?: string;
  clientSecret?: string;
  clientMetadataUrl?: string;
  scopes?: string[];
  callbackPort?: number;
}
