import { isObject, type JsonObject } from '../../base/json';
import { t } from '../../base/l10n';
import { codeBlock, formatDuration, oneLine } from '../../base/text';
import type { CallRecord } from './call-record';
import { RECORD_VERSION, type RecordEntry } from './entry';
import { decisionText, kindText, originText, statusText } from './wording';

/** A longer text is shown once only, in the exact result. */
const LONGEST_REPEATED_TEXT = 200_000;

/** One entry in Markdown. All that came from a server or a model stands in code blocks. */
export function entryReport(entry: RecordEntry, running = false): string {
  const { kind, time, server, subject, origin, decision, status, durationMs, error } = entry;
  const duration = decision.allowed && durationMs !== undefined ? ` (${formatDuration(durationMs)})` : '';
  const facts = [`${server} / ${subject}`, statusText(status, running) + duration, originText(origin)];
  const json = (value: unknown): string | undefined =>
    value === undefined ? undefined : codeBlock(JSON.stringify(value, null, 2), 'json');
  const gone = paragraphs([t('No longer kept. The record drops its oldest large values first.')]);
  const blocks = blocksOf(entry.result);
  const text = blocks.flatMap((block) => (typeof block.text === 'string' ? [block.text] : [])).join('\n');
  const pictures = blocks.flatMap(pictureAddress).map((address, index) => ({ address, name: `${entry.id}-${index}` }));
  const sections = [
    [t('Error'), error && codeBlock(error)],
    [t('Text of the result'), text.length <= LONGEST_REPEATED_TEXT && text && codeBlock(text)],
    [t('Pictures, shown in the Markdown preview'), paragraphs(pictures.map(({ name }) => `![][${name}]`))],
    [entry.edited ? t('Arguments, as edited') : t('Arguments'), entry.argsInFile ? gone : json(entry.args)],
    [t('Arguments before the edit'), json(entry.proposed)],
    [t('Result'), entry.resultInFile ? gone : json(entry.result)],
  ];
  return (
    `# ${kindText(kind)}, ${time}` +
    codeBlock([...facts, decisionText(decision)].map((fact) => oneLine(fact, 8000)).join('\n')) +
    sections.map(([title, body]) => (body ? `## ${title}${body}` : '')).join('') +
    pictures.map(({ name, address }) => `[${name}]: ${address}\n\n`).join('')
  );
}

/** The whole record, oldest first, in pieces because it can be longer than a string. */
export async function* exportRecord(record: CallRecord, format: 'json' | 'markdown'): AsyncGenerator<string> {
  const entries = (await record.newest()).toReversed();
  if (format === 'json') yield `{"version":${RECORD_VERSION},"entries":[`;
  for (const [index, entry] of entries.entries()) {
    const whole = await record.whole(entry);
    yield format === 'json' ? `${index > 0 ? ',' : ''}\n${JSON.stringify(whole)}` : entryReport(whole);
  }
  if (format === 'json') yield '\n]}\n';
}

function paragraphs(texts: string[]): string {
  return texts.length > 0 ? `\n\n${texts.join('\n\n')}\n\n` : '';
}

function blocksOf(result: unknown): JsonObject[] {
  return isObject(result) ? [result.content ?? result.contents].flat().filter(isObject) : [];
}

function pictureAddress({ mimeType, data, blob }: JsonObject): string[] {
  const base64 = data ?? blob;
  const isPicture = typeof mimeType === 'string' && /^image\/(png|jpeg|gif|webp)$/.test(mimeType);
  return isPicture && typeof base64 === 'string' && !/[^\w+/=]/.test(base64)
    ? [`data:${mimeType};base64,${base64}`]
    : [];
}
