import { join } from 'node:path';
import { Agent } from './agent/agent';
import { contentParts } from './agent/content';
import { offeredTool } from './agent/offered-tool';
import { adaptSchema } from './agent/schema';
import { Redactor } from './base/redactor';
import type { SecretStore, StateStore } from './base/stores';
import { readServerEntries } from './config/entries';
import type { SettingsDiagnostic, SettingsSource, Surroundings } from './config/types';
import type { Browser } from './connection/oauth/browser';
import type { Approver } from './gate/approver';
import { createGate } from './gate/create-gate';
import { createRequestHandlers } from './requests/handlers';
import type { Forms, ModelFormat, Models } from './requests/types';
import { SecretVault, type SecretPrompts } from './secrets/vault';
import { ServerSet } from './servers/server-set';

/** All that the core needs from a front end. */
export interface HostPorts {
  version: string;
  storageDirectory: string;
  workspaceState: StateStore;
  globalState: StateStore;
  secretStore: SecretStore;
  secretPrompts: SecretPrompts;
  approver: Approver;
  browser: Browser;
  forms: Forms;
  models: Models;
}

export interface HostSettings {
  servers: SettingsSource[];
  approvals: SettingsSource[];
  surroundings: Surroundings;
}

export interface Host extends Omit<ReturnType<typeof createGate>, 'dispose'> {
  servers: ServerSet;
  agent: Agent;
  vault: SecretVault;
  redactor: Redactor;
  configure(settings: HostSettings): { servers: SettingsDiagnostic[]; approvals: SettingsDiagnostic[] };
  dispose(): Promise<void>;
}

export function createHost(ports: HostPorts): Host {
  const { workspaceState, globalState, secretStore, storageDirectory, approver, forms, models } = ports;
  const redactor = new Redactor();
  const modelFormat: ModelFormat = {
    tool: offeredTool,
    content: contentParts,
    restore: (tool, input) => adaptSchema(tool.inputSchema).restore(input),
  };
  const vault = new SecretVault({ store: secretStore, globalState, redactor, prompts: ports.secretPrompts });
  const servers: ServerSet = new ServerSet({
    clientVersion: ports.version,
    cacheDirectory: join(storageDirectory, 'catalogs'),
    workspaceState,
    secretStore,
    redactor,
    browser: ports.browser,
    secretValues: (entry, plan) => vault.valuesFor(entry, plan),
    requestHandlers: (server) =>
      createRequestHandlers(server, { gate: gating.gate, forms, models, modelFormat, redactor }),
  });
  const gating = createGate({ servers, approver, workspaceState, storageDirectory, redactor });

  return {
    ...gating,
    servers,
    vault,
    redactor,
    agent: new Agent({ servers, gate: gating.gate, redactor }),
    configure(settings) {
      // Rules go first, so that no new server is ever reachable under the old ones.
      const approvals = gating.rules.configure(settings.approvals, settings.surroundings);
      const { entries, diagnostics } = readServerEntries(settings.servers, settings.surroundings);
      servers.configure(entries, settings.surroundings);
      return { servers: diagnostics, approvals };
    },
    async dispose() {
      await servers.dispose();
      await gating.dispose();
    },
  };
}
