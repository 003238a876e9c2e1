import type * as vscode from 'vscode';
import type { SecretVault } from '../../core/secrets/vault';
import type { Servers } from '../../core/servers/types';
import type { Reports } from '../files/reports';

export interface SetupServices {
  context: vscode.ExtensionContext;
  servers: Servers;
  vault: SecretVault;
  reports: Reports;
}
