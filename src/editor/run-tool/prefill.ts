import type { Tool } from '@modelcontextprotocol/client';
import { t } from '../../core/base/l10n';
import { oneLine } from '../../core/base/text';
import { exampleAt, outlineAt } from '../../core/gate/schema-outline';

const MOST_EXPLAINED = 30;

/** Arguments to start from, under comments that explain the tool and each argument. */
export function prefilledArguments({ name, description, inputSchema }: Tool): string {
  const { properties, required } = outlineAt(inputSchema, []);
  const explanations = Object.keys(properties)
    .slice(0, MOST_EXPLAINED)
    .map((key) => {
      const outline = outlineAt(inputSchema, [key]);
      const traits = [outline.type, required.includes(key) ? t('required') : t('optional')].filter(Boolean);
      return `${key} (${traits.join(', ')})${outline.description ? `: ${outline.description}` : ''}`;
    });
  const comments = [description || name, ...explanations].map((line) => `// ${oneLine(line, 300)}\n`);
  return `${comments.join('')}${JSON.stringify(exampleAt(inputSchema), null, 2)}\n`;
}
