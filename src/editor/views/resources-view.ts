import type { Resource, ResourceTemplateType } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { Redactor } from '../../core/base/redactor';
import { fileNameFor } from '../../core/resources/address';
import type { Ticks } from '../../core/resources/ticks';
import { splitFolder, type UriFolder } from '../../core/resources/tree';
import type { Server, Servers } from '../../core/servers/types';
import type { ResourceTarget } from '../commands/resources';
import { resourceFileUri } from '../files/resource-files';
import { lookOf } from '../server-state';
import { plainLabel, tooltip } from '../text';
import { serverItem } from './server-item';
import { checkbox, createTree, folding, paged, type TreeNode } from './tree';

type Listed = Resource | ResourceTemplateType;

function uriOf(listed: Listed): string {
  return 'uriTemplate' in listed ? listed.uriTemplate : listed.uri;
}

export class ResourcesView {
  constructor(
    private readonly servers: Servers,
    private readonly ticks: Ticks,
    private readonly redactor: Redactor,
  ) {}

  register(): vscode.Disposable {
    return createTree('mcpHost.resources', () => this.servers.all().flatMap((server) => this.serverNodes(server)), [
      this.servers.onDidChange,
      this.ticks.onDidChange,
    ]);
  }

  private serverNodes(server: Server): (TreeNode & { server: Server })[] {
    const { resources = [], templates = [] } = server.catalog ?? {};
    const ticked = this.ticks.of(server);
    const hasRows = server.catalog !== undefined && resources.length + templates.length + ticked.length > 0;
    if (!hasRows && !lookOf(server.state).needsAttention && server.state.kind !== 'starting') return [];

    const children = (): TreeNode[] => {
      // A tick must stay in sight for as long as it has an effect.
      const unlisted = ticked.filter((uri) => !resources.some((resource) => resource.uri === uri));
      const leftovers = unlisted.map((uri) => ({ uri, name: uri, description: t('no longer listed') }));
      return this.level(server, { prefix: '', items: [...resources, ...leftovers, ...templates] });
    };
    const item = (): vscode.TreeItem => ({
      ...serverItem(server, ticked.length > 0 ? t('{0} ticked', ticked.length) : undefined),
      collapsibleState: hasRows ? folding(true) : undefined,
    });
    // The editor remembers folding by id, and a row that began empty should still open once it has resources.
    return [{ id: `${server.name}\0${hasRows}`, server, item, children }];
  }

  private level(server: Server, folder: Omit<UriFolder<Listed>, 'label'>): TreeNode[] {
    const id = `${server.name}\0${folder.prefix}`;
    const { folders, leaves } = splitFolder(folder, uriOf);
    const isAlone = folders.length === 1 && leaves.length === 0;
    return [
      ...paged(`${id}\0folders`, folders, (inner) => this.folderNode(server, inner, isAlone)),
      ...paged(`${id}\0leaves`, leaves, (leaf) => this.leafNode(server, leaf)),
    ];
  }

  private folderNode(server: Server, folder: UriFolder<Listed>, expanded: boolean): TreeNode {
    return {
      id: `${server.name}\0folder\0${folder.prefix}`,
      item: () => ({
        label: plainLabel(this.redactor.text(folder.label)) || '/',
        tooltip: plainLabel(this.redactor.text(folder.prefix), 1000),
        iconPath: new vscode.ThemeIcon('folder'),
        collapsibleState: folding(expanded),
      }),
      children: () => this.level(server, folder),
    };
  }

  private leafNode(server: Server, listed: Listed): TreeNode & ResourceTarget {
    const uri = uriOf(listed);
    const isTemplate = 'uriTemplate' in listed;
    const target = { serverName: server.name, uri, isTemplate };
    const item = (): vscode.TreeItem => {
      const shown = this.redactor.json(listed);
      const label = plainLabel(shown.title ?? shown.name);
      const size = 'size' in shown && shown.size !== undefined ? t('{0} bytes', shown.size) : undefined;
      const common = {
        label,
        description: plainLabel(shown.description ?? ''),
        tooltip: tooltip(label, [shown.description, [shown.mimeType, size].filter(Boolean).join(', ')], uriOf(shown)),
        command: { command: 'mcpHost.openResource', title: '', arguments: [target] },
        accessibilityInformation: { label },
      };
      if (isTemplate) return { ...common, iconPath: new vscode.ThemeIcon('symbol-variable'), contextValue: 'template' };
      return {
        ...common,
        // The file name in this URI is what gives the row its icon.
        resourceUri: resourceFileUri(
          { server: server.name, uri, index: 0 },
          fileNameFor({ uri, mimeType: shown.mimeType }),
        ),
        iconPath: vscode.ThemeIcon.File,
        checkboxState: checkbox(this.ticks.of(server).includes(uri), t('Keep {0} in every @mcp request', label)),
        contextValue: 'resource',
      };
    };
    return {
      id: `${server.name}\0${isTemplate}\0${uri}`,
      ...target,
      item,
      tick: (on) => this.ticks.set(server, uri, on),
    };
  }
}
