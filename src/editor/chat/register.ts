import * as vscode from 'vscode';
import { listPromptCommands, type PromptCommand } from '../../core/prompts/commands';
import { registerCommands } from '../commands/register';
import type { ServerNode } from '../views/servers-view';
import { registerChatCompletions } from './completions';
import { openChat } from './open-chat';
import { Participant, type ParticipantNeeds } from './participant';

export function registerChat(needs: ParticipantNeeds): vscode.Disposable {
  const commands = (): PromptCommand[] => listPromptCommands(needs.servers.all());
  const participant = vscode.chat.createChatParticipant('mcpHost.chat', new Participant(needs).handle);
  participant.iconPath = new vscode.ThemeIcon('plug');
  return vscode.Disposable.from(
    participant,
    registerChatCompletions(commands, needs.redactor),
    registerCommands({
      openChat: () => openChat(),
      runPrompt({ server, prompt }: ServerNode) {
        const command = commands().find((each) => each.server === server && each.prompt.name === prompt?.name);
        return openChat(`/${command?.name ?? 'prompt'} `);
      },
    }),
  );
}
