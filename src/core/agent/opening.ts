import type { PromptMessage } from '@modelcontextprotocol/client';
import type { Message } from '../base/chat-model';
import { t } from '../base/l10n';
import type { Redactor } from '../base/redactor';
import { estimateTokens } from '../base/tokens';
import { fairShare } from './budget';
import { renderBlocks } from './content';
import type { Excerpts } from './excerpts';
import { attachmentData } from './frames';
import { redactMessages, textPart, userMessage } from './messages';
import type { AgentRequest } from './types';

/** The messages that start a turn. `own` is what the turn keeps. */
export function openingMessages(
  request: AgentRequest,
  attachmentTokens: number,
  { excerpts, redactor, notify }: { excerpts: Excerpts; redactor: Redactor; notify: (text: string) => void },
): { pinned: Message[]; own: Message[] } {
  const attached = [...request.pinned, ...request.attachments].map(({ label, content }) => {
    const { text, images } = renderBlocks(content);
    const name = redactor.text(label);
    return { name, text: attachmentData(name, redactor.text(text)), images };
  });
  const cap = fairShare(
    attached.map(({ text }) => estimateTokens(text)),
    attachmentTokens,
  );
  const attachments = attached.map(({ name, text, images }): Message => {
    const shown = excerpts.shorten(text, cap);
    if (shown !== text) notify(t('"{0}" is too long for this model, which got an excerpt of it.', name));
    if (images.length > 0 && !request.model.acceptsImages) {
      notify(t('This model takes no images, so it cannot see "{0}".', name));
    }
    return { role: 'user', parts: [textPart(shown), ...images] };
  });

  const asked = request.prompt.flatMap(promptMessages);
  if (request.text.trim()) asked.push(userMessage(request.text));
  // Providers refuse a conversation that does not end with the user.
  else if (asked.at(-1)?.role !== 'user') asked.push(userMessage('Continue.'));
  return {
    pinned: attachments.slice(0, request.pinned.length),
    own: [...attachments.slice(request.pinned.length), ...redactMessages(asked, redactor)],
  };
}

/** The user chose the prompt, so its text counts as theirs. Providers take images from the user's side only. */
function promptMessages({ role, content }: PromptMessage): Message[] {
  const { text, images } = renderBlocks([content]);
  if (!text.trim()) return [];
  const part = textPart(content.type === 'resource' ? attachmentData(content.resource.uri, text) : text);
  if (role === 'user' || images.length === 0) return [{ role, parts: [part, ...images] }];
  return [
    { role, parts: [part] },
    { role: 'user', parts: [textPart('[The image of the message above]'), ...images] },
  ];
}
