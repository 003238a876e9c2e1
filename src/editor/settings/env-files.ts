import path from 'node:path';
import * as vscode from 'vscode';

/** An editor or a checkout may empty a file before it fills it. */
const SETTLE_MS = 200;

/** Calls back when one of the given files is made, changed or deleted. */
export class EnvFileWatcher implements vscode.Disposable {
  private readonly watchers = new Map<string, vscode.Disposable>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly changed: () => void) {}

  watch(files: readonly string[]): void {
    for (const [file, watcher] of this.watchers) {
      if (files.includes(file)) continue;
      watcher.dispose();
      this.watchers.delete(file);
    }
    for (const file of files) if (!this.watchers.has(file)) this.watchers.set(file, this.watcherOf(file));
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watch([]);
  }

  private watcherOf(file: string): vscode.Disposable {
    const pattern = new vscode.RelativePattern(path.dirname(file), path.basename(file).replace(/[[\]{}*]/g, '?'));
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    const settle = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(this.changed, SETTLE_MS);
    };
    return vscode.Disposable.from(
      watcher,
      watcher.onDidCreate(settle),
      watcher.onDidChange(settle),
      watcher.onDidDelete(settle),
    );
  }
}
