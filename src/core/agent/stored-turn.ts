import type { Message } from '../base/chat-model';
import type { Excerpts } from './excerpts';
import { mapMessages, textPart } from './messages';
import { capParts, squeeze } from './window';

const MAX_PART_TOKENS = 4000;
const MAX_TURN_TOKENS = 16_000;
const MAX_IMAGE_CHARACTERS = 256 * 1024;

/** The editor writes every turn to disk with its chat, so a turn holds excerpts and only small images. */
export function compactForStorage(messages: readonly Message[], excerpts: Excerpts): Message[] {
  let imageRoom = MAX_IMAGE_CHARACTERS;
  const bounded = mapMessages(messages, (item) => {
    if (item.type === 'text') return item;
    if (item.data.length > imageRoom) return textPart('[The image is no longer kept.]');
    imageRoom -= item.data.length;
    return item;
  });
  const capped = capParts(bounded, MAX_PART_TOKENS, excerpts);
  return squeeze(capped, MAX_TURN_TOKENS, excerpts) ?? capParts(capped, 50, excerpts);
}
