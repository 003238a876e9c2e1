import * as vscode from 'vscode';
import { revealInvisible } from '../../core/base/text';

const SCHEME = 'mcp-report';

/** Read-only documents that the host writes: results, definitions, diffs. */
export class Reports implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly registration = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.query)),
  );

  /** The extension of `fileName` picks the language. */
  async show(fileName: string, text: string, options?: vscode.TextDocumentShowOptions): Promise<void> {
    await vscode.commands.executeCommand('vscode.open', this.add(fileName, text), options);
  }

  async showDiff(title: string, fileName: string, before: string, after: string): Promise<void> {
    await vscode.commands.executeCommand('vscode.diff', this.add(fileName, before), this.add(fileName, after), title);
  }

  dispose(): void {
    this.registration.dispose();
  }

  private add(fileName: string, text: string): vscode.Uri {
    const query = String(++this.count);
    this.texts.set(query, revealInvisible(text));
    return vscode.Uri.from({ scheme: SCHEME, path: `/${revealInvisible(fileName).replace(/[/\\]/g, '_')}`, query });
  }
}
