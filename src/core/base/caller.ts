import type { ChatModel } from './chat-model';

/** `agent` is another agent in the editor, using our language model tools. */
export type Origin = 'chat' | 'manual' | 'again' | 'api' | 'agent' | 'server';

/** On whose behalf a request runs. */
export interface Caller {
  origin: Origin;
  chatId?: string;
  model?: ChatModel;
}
