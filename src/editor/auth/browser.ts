import * as vscode from 'vscode';
import { cancelledError } from '../../core/base/abort';
import type { AnswerHandler, Browser, Callback } from '../../core/connection/oauth/browser';

/** Sends the user to their own browser and back, wherever the extension host runs. */
export class EditorBrowser implements Browser, vscode.Disposable {
  private readonly waiting = new Set<AnswerHandler>();
  private readonly uriHandler = vscode.window.registerUriHandler({
    handleUri: ({ query }) => {
      for (const onAnswer of this.waiting) onAnswer(new URLSearchParams(query));
    },
  });

  constructor(private readonly extensionId: string) {}

  listen(onAnswer: AnswerHandler, wanted: { port?: number; earlierUrl?: string }): Promise<Callback> {
    // A browser tab cannot forward a port. A fixed port is what the client was registered with, so it is kept.
    const inTab = vscode.env.uiKind === vscode.UIKind.Web && wanted.port === undefined;
    return inTab ? this.throughEditor(onAnswer) : this.throughLoopback(onAnswer, wanted);
  }

  async open(url: URL): Promise<void> {
    // A `Uri` would decode the query and so break an encoded `&` or `+`. The editor opens a string as it is.
    if (!(await vscode.env.openExternal(url.href as unknown as vscode.Uri))) throw cancelledError();
  }

  dispose(): void {
    this.uriHandler.dispose();
  }

  private async throughEditor(onAnswer: AnswerHandler): Promise<Callback> {
    const own = vscode.Uri.from({ scheme: vscode.env.uriScheme, authority: this.extensionId, path: '/callback' });
    const external = await vscode.env.asExternalUri(own);
    this.waiting.add(onAnswer);
    return { url: external.toString(true), dispose: () => this.waiting.delete(onAnswer) };
  }

  private async throughLoopback(onAnswer: AnswerHandler, wanted: Parameters<Browser['listen']>[1]): Promise<Callback> {
    const { listenOnLoopback } = await import('../../core/connection/oauth/loopback-callback');
    const callback = await listenOnLoopback(onAnswer, wanted);
    if (vscode.env.uiKind === vscode.UIKind.Web) return callback;
    try {
      // In a remote window this forwards the port to the user's machine.
      const external = await vscode.env.asExternalUri(vscode.Uri.parse(callback.url));
      const url = new URL(external.toString(true));
      if (url.hostname === 'localhost') url.hostname = '127.0.0.1';
      return { ...callback, url: url.href };
    } catch (error) {
      callback.dispose();
      throw error;
    }
  }
}
