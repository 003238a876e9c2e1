import * as vscode from 'vscode';
import type { Event } from '../../core/base/emitter';
import { coalesce } from '../coalesce';
import { showError } from '../commands/register';

const PAGE = 250;

/** A row. Commands on it receive the node itself. */
export interface TreeNode {
  /** Stable across refreshes, which keeps a row expanded. */
  id: string;
  item(): vscode.TreeItem;
  children?(): TreeNode[];
  tick?(ticked: boolean): Promise<void>;
}

export function folding(expanded: boolean): vscode.TreeItemCollapsibleState {
  return expanded ? vscode.TreeItemCollapsibleState.Expanded : vscode.TreeItemCollapsibleState.Collapsed;
}

export function checkbox(ticked: boolean, label: string): vscode.TreeItem['checkboxState'] {
  const state = ticked ? vscode.TreeItemCheckboxState.Checked : vscode.TreeItemCheckboxState.Unchecked;
  return { state, tooltip: label, accessibilityInformation: { label } };
}

/** Every row crosses to the window when its parent expands, so a long list is folded into ranges. */
export function paged<T>(parentId: string, items: readonly T[], nodeOf: (item: T) => TreeNode, offset = 0): TreeNode[] {
  if (items.length <= PAGE) return items.map(nodeOf);
  const span = items.length > PAGE * PAGE ? PAGE * PAGE : PAGE;
  return Array.from({ length: Math.ceil(items.length / span) }, (_, page) => {
    const start = page * span;
    const end = Math.min(start + span, items.length);
    const label = `${offset + start + 1}–${offset + end}`;
    const id = `${parentId}\0${label}`;
    return {
      id,
      item: () => ({ label, iconPath: new vscode.ThemeIcon('list-flat'), collapsibleState: folding(false) }),
      children: () => paged(id, items.slice(start, end), nodeOf, offset + start),
    };
  });
}

export function createTree(viewId: string, roots: () => TreeNode[], changes: Event<unknown>[]): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const refresh = coalesce(() => changed.fire(), 20);
  const view = vscode.window.createTreeView<TreeNode>(viewId, {
    showCollapseAll: true,
    manageCheckboxStateManually: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) => (node ? node.children?.() : roots()),
      getTreeItem: (node) => ({ ...node.item(), id: node.id }),
    },
  });
  const ticking = view.onDidChangeCheckboxState(({ items }) => {
    for (const [node, state] of items) {
      node.tick?.(state === vscode.TreeItemCheckboxState.Checked).catch((error: unknown) => {
        showError(error);
        refresh();
      });
    }
  });
  return vscode.Disposable.from(view, ticking, changed, ...changes.map((event) => event(refresh)));
}
