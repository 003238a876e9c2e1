import type { Prompt, Tool } from '@modelcontextprotocol/client';
import * as vscode from 'vscode';
import { serverTokens, toolTokens } from '../../core/agent/offered-tool';
import { t } from '../../core/base/l10n';
import type { Redactor } from '../../core/base/redactor';
import type { ListNote } from '../../core/connection/types';
import type { DefinitionChanges, Gate, Grant, Grants } from '../../core/gate/types';
import type { Catalog, Server, Servers } from '../../core/servers/types';
import { errorOf } from '../server-state';
import { plainLabel, tooltip } from '../text';
import { serverItem } from './server-item';
import { checkbox, createTree, folding, paged, type TreeNode } from './tree';

export interface ServerNode extends TreeNode {
  server: Server;
  tool?: Tool;
  prompt?: Prompt;
  grant?: Grant;
}

interface Sources {
  servers: Servers;
  gate: Gate;
  grants: Grants;
  changes: DefinitionChanges;
  redactor: Redactor;
}

function warningIcon(name: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, new vscode.ThemeColor('list.warningForeground'));
}

export class ServersView {
  private readonly costs = new WeakMap<Server['enabledTools'], number>();

  constructor(private readonly sources: Sources) {}

  register(): vscode.Disposable {
    const { servers, gate, grants, changes } = this.sources;
    return createTree('mcpHost.servers', () => servers.all().map((server) => this.serverNode(server)), [
      servers.onDidChange,
      gate.onDidChangeRules,
      grants.onDidChange,
      changes.onDidChange,
    ]);
  }

  private serverNode(server: Server): ServerNode {
    const changed = this.sources.changes.unreviewed(server.name).length > 0;
    const children = [...this.problemNodes(server), ...this.groups(server)];
    return {
      id: server.name,
      server,
      item: () => ({
        ...serverItem(server, changed ? t('definitions changed') : this.cost(server)),
        collapsibleState: children.length > 0 ? folding(false) : undefined,
      }),
      children: () => children,
    };
  }

  private cost({ name, enabledTools }: Server): string | undefined {
    if (enabledTools.size === 0) return undefined;
    const tokens = this.costs.get(enabledTools) ?? serverTokens(name, [...enabledTools.values()]);
    this.costs.set(enabledTools, tokens);
    return t('~{0} tokens', tokens.toLocaleString(vscode.env.language));
  }

  private problemNodes(server: Server): TreeNode[] {
    const error = errorOf(server);
    const line = (key: string, text: string, icon: vscode.ThemeIcon, command: string): TreeNode => ({
      id: `${server.name}\0${key}`,
      item: () => ({
        label: plainLabel(text),
        tooltip: plainLabel(text, 2000),
        iconPath: icon,
        command: { command, title: '', arguments: [command === 'mcpHost.showLog' ? { server } : server.name] },
      }),
    });
    const { nextStep, stderr = [] } = error?.diagnosis ?? {};
    const instructionsChanged = this.sources.changes.unreviewed(server.name).some(({ tool }) => tool === undefined);
    return [
      ...(error ? [line('cause', error.message, warningIcon('warning'), 'mcpHost.showLog')] : []),
      ...(nextStep ? [line('next', nextStep, new vscode.ThemeIcon('lightbulb'), 'mcpHost.showLog')] : []),
      ...stderr
        .slice(-3)
        .map((text, index) => line(`stderr${index}`, text, new vscode.ThemeIcon('terminal'), 'mcpHost.showLog')),
      ...(instructionsChanged
        ? [line('instructions', t('Its instructions changed'), warningIcon('diff'), 'mcpHost.showDefinitionChange')]
        : []),
    ];
  }

  private groups(server: Server): TreeNode[] {
    const { tools = [], prompts = [], notes = [] }: Partial<Catalog> = server.catalog ?? {};
    const group = <T>(
      key: string,
      label: string,
      icon: string,
      items: readonly T[],
      nodeOf: (item: T, id: string) => TreeNode,
    ): TreeNode[] => {
      const id = `${server.name}\0${key}`;
      const node: TreeNode = {
        id,
        item: () => ({
          label,
          description: String(items.length),
          iconPath: new vscode.ThemeIcon(icon),
          collapsibleState: folding(items.length <= 10),
        }),
        children: () => paged(id, items, (item) => nodeOf(item, id)),
      };
      return items.length > 0 ? [node] : [];
    };
    return [
      ...group('tools', t('Tools'), 'tools', tools, (tool, id) => this.toolNode(id, server, tool)),
      ...group('prompts', t('Prompts'), 'comment-discussion', prompts, (prompt, id) =>
        this.promptNode(id, server, prompt),
      ),
      ...group('grants', t('Grants'), 'verified', this.sources.grants.list(server.name), (grant, id) =>
        grantNode(id, server, grant),
      ),
      ...group('notes', t('Mended or left out'), 'warning', [...notes.entries()], ([index, note], id) =>
        noteNode(`${id}\0${index}`, this.sources.redactor.json(note)),
      ),
    ];
  }

  private toolNode(parentId: string, server: Server, tool: Tool): ServerNode {
    const { gate, changes, redactor } = this.sources;
    const item = (): vscode.TreeItem => {
      const { name, description = '' } = redactor.json({ name: tool.name, description: tool.description });
      const changed = changes.unreviewed(server.name).find((change) => change.tool === tool.name);
      const denied = gate.isDenied(server.name, tool.name);
      const marks = [
        changed && (changed.before ? t('changed') : t('new')),
        denied && t('denied by a rule'),
        plainLabel(description),
      ];
      return {
        label: plainLabel(name),
        description: marks.filter(Boolean).join(' · '),
        tooltip: tooltip(name, [description, t('~{0} tokens', toolTokens(server.name, tool))]),
        iconPath: changed ? warningIcon('diff') : new vscode.ThemeIcon(denied ? 'circle-slash' : 'symbol-method'),
        checkboxState: checkbox(server.enabledTools.has(tool.name), t('Offer {0} to the model', plainLabel(name))),
        contextValue: changed ? 'tool changed' : 'tool',
        command: changed
          ? { command: 'mcpHost.showDefinitionChange', title: '', arguments: [server.name, tool.name] }
          : { command: 'mcpHost.showDefinitions', title: '', arguments: [{ server, tool }] },
      };
    };
    const tick = async (on: boolean): Promise<void> => {
      await server.switchTools([tool.name], on);
      if (on && !server.enabledTools.has(tool.name)) {
        throw new Error(t('"includeTools" or "excludeTools" in the settings of {0} keeps this tool off.', server.name));
      }
    };
    return { id: `${parentId}\0${tool.name}`, server, tool, item, tick };
  }

  private promptNode(parentId: string, server: Server, prompt: Prompt): ServerNode {
    const item = (): vscode.TreeItem => {
      const { name, description = '', arguments: declared = [] } = this.sources.redactor.json(prompt);
      const argumentLines = declared.map((argument) =>
        [argument.name, argument.description].filter(Boolean).join(': '),
      );
      return {
        label: plainLabel(name),
        description: plainLabel(description),
        tooltip: tooltip(name, [description, ...argumentLines]),
        iconPath: new vscode.ThemeIcon('comment'),
        contextValue: 'prompt',
      };
    };
    return { id: `${parentId}\0${prompt.name}`, server, prompt, item };
  }
}

function grantNode(parentId: string, server: Server, grant: Grant): ServerNode {
  const scope = grant.scope === 'chat' ? t('in one chat') : t('always in this workspace');
  const item = (): vscode.TreeItem => ({
    label: grant.kind === 'sampling' ? t('Use of your model') : plainLabel(grant.subject),
    description: grant.stale ? t('out of date, so you will be asked again') : scope,
    iconPath: grant.stale ? warningIcon('unverified') : new vscode.ThemeIcon('check'),
    contextValue: 'grant',
  });
  return { id: `${parentId}\0${grant.id}`, server, grant, item };
}

function noteNode(id: string, { item, action, reason }: ListNote): TreeNode {
  const verdict = action === 'mended' ? t('mended') : t('left out');
  return {
    id,
    item: () => ({
      label: plainLabel(item),
      description: `${verdict} · ${plainLabel(reason)}`,
      tooltip: tooltip(`${item}: ${verdict}`, [reason]),
      iconPath: action === 'mended' ? new vscode.ThemeIcon('wrench') : warningIcon('circle-slash'),
    }),
  };
}
