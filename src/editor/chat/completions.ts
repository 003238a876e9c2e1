import * as vscode from 'vscode';
import type { Redactor } from '../../core/base/redactor';
import type { PromptCommand } from '../../core/prompts/commands';
import { suggest } from '../../core/prompts/completion';
import { signalOf } from '../cancellation';
import { plainLabel } from '../text';
import { CHAT_INPUT_SCHEME, MENTION } from './open-chat';

const SUGGEST_AGAIN = { command: 'editor.action.triggerSuggest', title: '' };

/** Puts prompts, their arguments and the servers' values in the chat box's own menu. */
export function registerChatCompletions(commands: () => PromptCommand[], redactor: Redactor): vscode.Disposable {
  const provider: vscode.CompletionItemProvider = {
    async provideCompletionItems(document, position, token) {
      const typed = document.getText(new vscode.Range(new vscode.Position(0, 0), position)).trimStart();
      if (position.line > 0 || !typed.startsWith(`${MENTION} `)) return undefined;
      const text = typed.slice(MENTION.length).trimStart();
      // The server's row says why it failed. A menu has no room to.
      const found = await suggest(commands(), text, signalOf(token)).catch(() => undefined);
      if (!found) return undefined;

      const range = new vscode.Range(position.translate(0, -found.replaces), position);
      const items = redactor
        .json(found.items)
        .map(({ label, insert, description, continues }, index): vscode.CompletionItem => ({
          label: { label: plainLabel(label), description: description && plainLabel(description) },
          insertText: insert,
          range,
          kind: vscode.CompletionItemKind.Text,
          // The server has already chosen and ordered its values.
          filterText: found.kind === 'value' ? document.getText(range) : label,
          // "!" sorts before the editor's own "#tool" entries.
          sortText: found.kind === 'command' ? undefined : `!${String(index).padStart(4, '0')}`,
          command: continues ? SUGGEST_AGAIN : undefined,
        }));
      return new vscode.CompletionList(items, found.kind === 'value');
    },
  };
  return vscode.languages.registerCompletionItemProvider({ scheme: CHAT_INPUT_SCHEME }, provider, '/', '=');
}
