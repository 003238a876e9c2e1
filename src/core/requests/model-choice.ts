import type { ModelPreferences } from '@modelcontextprotocol/client';
import type { ChatModel } from '../base/chat-model';

// The editor tells us neither price nor speed, so a model's name is the only sign of its class.
const LIGHT = /\b(mini|nano|haiku|flash|lite|small|tiny|fast)\b/;
const HEAVY = /\b(opus|pro|max|large|ultra|reasoner)\b/;

/** The first hint that matches narrows the choice, and the priorities choose among what is left. */
export function bestModel(models: readonly ChatModel[], preferences: ModelPreferences = {}): ChatModel | undefined {
  const { hints = [], costPriority = 0, speedPriority = 0, intelligencePriority = 0 } = preferences;
  const hinted = hints
    .flatMap(({ name }) => (name ? [models.filter((model) => wordsOf(model).includes(words(name)))] : []))
    .find((matches) => matches.length > 0);
  const leaning = Math.sign(intelligencePriority - Math.max(costPriority, speedPriority));
  return (hinted ?? models).toSorted((a, b) => leaning * (weightOf(b) - weightOf(a)))[0];
}

function weightOf(model: ChatModel): number {
  const name = wordsOf(model);
  if (LIGHT.test(name)) return -1;
  return HEAVY.test(name) ? 1 : 0;
}

function wordsOf(model: ChatModel): string {
  return words(`${model.id} ${model.name}`);
}

/** `claude-3-5` and `Claude 3.5` are one name. */
function words(name: string): string {
  return name.toLowerCase().replace(/[\s._-]+/g, ' ');
}
