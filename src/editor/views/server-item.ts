import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { Server } from '../../core/servers/types';
import { countsOf, errorOf, evidenceOf, lookOf } from '../server-state';
import { plainLabel, tooltip } from '../text';
import { TOUR_NAME } from '../tour';

/** A server's row, which looks the same in both trees. */
export function serverItem(server: Server, detail?: string): vscode.TreeItem {
  const { state, catalog } = server;
  const { label, icon, color } = lookOf(state);
  const error = errorOf(server);
  const scope = { user: undefined, workspace: t('From workspace settings'), folder: t('From folder settings') };
  const description = [label, error && state.kind === 'failed' ? plainLabel(error.message) : detail]
    .filter(Boolean)
    .join(' · ');
  const flags = [
    state.kind === 'failed' && state.retrying ? 'retrying' : state.kind,
    server.signedIn ? 'signedIn' : server.plan?.kind === 'http' && 'signedOut',
    server.name === TOUR_NAME && 'tour',
  ];
  const paragraphs = [
    error?.message,
    error?.diagnosis.nextStep,
    countsOf(server),
    catalog && t('Protocol {0}', catalog.info.protocolVersion),
    scope[server.entry.scope],
  ];
  return {
    label: plainLabel(server.name),
    description,
    iconPath: new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined),
    tooltip: tooltip(`${server.name}: ${label}`, paragraphs, evidenceOf(server)),
    contextValue: ['server', ...flags].filter(Boolean).join(' '),
    accessibilityInformation: { label: `${plainLabel(server.name)}, ${description}` },
  };
}
