import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { JsonObject } from '../../core/base/json';
import { oneLine, revealInvisible } from '../../core/base/text';
import { compileSchema, type SchemaCheck } from '../../core/gate/arguments';
import { registerCommands } from '../commands/register';
import { ArgumentFiles } from './argument-files';
import { complete, diagnose, hover, readArguments } from './argument-language';

const SCHEME = 'mcp-arguments';
const LONG_LINE = /^.{100}/m;

export interface ArgumentsDraft {
  name: string;
  text: string;
  schema: JsonObject;
  /** What submitting does, shown above the text. */
  action: string;
  /** If it throws, the error is shown and the editor stays open. */
  submit(args: JsonObject): void | Promise<void>;
  /** Closes the editor. */
  signal?: AbortSignal;
}

/** Arguments as a JSON document, with completion and validation from their schema. */
export class ArgumentsEditor implements vscode.Disposable {
  private readonly files = new ArgumentFiles();
  private readonly drafts = new Map<string, ArgumentsDraft & { check: SchemaCheck; closed(): void }>();
  private readonly diagnostics = vscode.languages.createDiagnosticCollection(SCHEME);
  private readonly registration: vscode.Disposable;

  constructor() {
    const selector = { scheme: SCHEME };
    const schemaOf = ({ uri }: vscode.TextDocument): JsonObject => this.drafts.get(uri.toString())?.schema ?? {};
    this.registration = vscode.Disposable.from(
      this.diagnostics,
      vscode.workspace.registerFileSystemProvider(SCHEME, this.files, { isCaseSensitive: true }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.validate(document)),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        for (const { input } of closed) {
          if (!(input instanceof vscode.TabInputText) || input.uri.scheme !== SCHEME) continue;
          if (tabsOf(input.uri).length === 0) this.drafts.get(input.uri.toString())?.closed();
        }
      }),
      vscode.languages.registerCompletionItemProvider(
        selector,
        { provideCompletionItems: (document, position) => complete(document, position, schemaOf(document)) },
        '"',
        ':',
      ),
      vscode.languages.registerHoverProvider(selector, {
        provideHover: (document, position) => hover(document, position, schemaOf(document)),
      }),
      vscode.languages.registerCodeLensProvider(selector, { provideCodeLenses: ({ uri }) => this.lenses(uri) }),
      registerCommands({ submitArguments: (uri?: vscode.Uri) => this.submit(uri) }),
    );
    // Tabs restored from an earlier window have nothing behind them.
    void vscode.window.tabGroups.close(tabsOf(undefined));
  }

  /** Resolves once the editor shows. `closed` then gives the text as it was last saved. */
  async open(draft: ArgumentsDraft): Promise<{ closed: Promise<string> }> {
    const name = oneLine(draft.name, 80).replace(/[/\\]/g, '_');
    const uri = vscode.Uri.from({ scheme: SCHEME, authority: randomUUID(), path: `/${name}.jsonc` });
    const check = await compileSchema(draft.schema);
    const closing = new Promise<void>((closed) => {
      this.drafts.set(uri.toString(), { ...draft, check, closed });
      if (draft.signal?.aborted) closed();
      draft.signal?.addEventListener('abort', () => closed(), { once: true });
    });
    this.files.writeFile(uri, Buffer.from(revealInvisible(draft.text)));
    const { document } = await vscode.window.showTextDocument(uri, { preview: false });
    this.validate(document);
    // The end of a long value must not hide beyond the edge.
    if (LONG_LINE.test(draft.text) && vscode.workspace.getConfiguration('editor', document).get('wordWrap') === 'off') {
      await vscode.commands.executeCommand('editor.action.toggleWordWrap');
    }
    return { closed: closing.then(() => this.close(document)) };
  }

  dispose(): void {
    this.registration.dispose();
  }

  private async close(document: vscode.TextDocument): Promise<string> {
    const { uri } = document;
    this.drafts.delete(uri.toString());
    this.diagnostics.delete(uri);
    if (tabsOf(uri).length > 0) {
      // Saving first spares the user a question about unsaved changes.
      await document.save();
      await vscode.window.tabGroups.close(tabsOf(uri));
    }
    const text = new TextDecoder().decode(this.files.readFile(uri));
    this.files.delete(uri);
    return text;
  }

  private async submit(uri = vscode.window.activeTextEditor?.document.uri): Promise<void> {
    const draft = uri && this.drafts.get(uri.toString());
    if (!uri || !draft) return;
    const document = await vscode.workspace.openTextDocument(uri);
    const args = readArguments(document.getText());
    await document.save();
    await draft.submit(args);
  }

  private validate(document: vscode.TextDocument): void {
    const draft = document.uri.scheme === SCHEME ? this.drafts.get(document.uri.toString()) : undefined;
    if (draft) this.diagnostics.set(document.uri, diagnose(document, draft.check));
  }

  private lenses(uri: vscode.Uri): vscode.CodeLens[] {
    const draft = this.drafts.get(uri.toString());
    if (!draft) return [];
    const command = { title: `$(check) ${draft.action}`, command: 'mcpHost.submitArguments', arguments: [uri] };
    return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)];
  }
}

/** With no `uri`, every tab of arguments. */
function tabsOf(uri: vscode.Uri | undefined): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(
      ({ input }) =>
        input instanceof vscode.TabInputText &&
        input.uri.scheme === SCHEME &&
        (!uri || input.uri.authority === uri.authority),
    );
}
