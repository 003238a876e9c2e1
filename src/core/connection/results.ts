import {
  specTypeSchemas,
  type CallToolResult,
  type ContentBlock,
  type GetPromptResult,
  type ReadResourceResult,
} from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { conform } from './conform';
import { unreadableAnswer } from './errors';

type Contents = ReadResourceResult['contents'][number];

export function toolResult({ content, structuredContent, isError, _meta, ...rest }: JsonObject): CallToolResult {
  // The first protocol revision had `toolResult`, and some servers return their bare value.
  const { resultType: _type, ttlMs: _ttl, cacheScope: _scope, ...bare } = rest;
  const loose = isAbsent(content) && isAbsent(structuredContent) && Object.keys(bare).length > 0;
  return {
    content: loose ? [textBlock(JSON.stringify(bare.toolResult ?? bare))] : listOf(content).map(contentBlock),
    ...(!isAbsent(structuredContent) && { structuredContent }),
    ...(!isAbsent(isError) && { isError: Boolean(isError) && isError !== 'false' }),
    ...(isObject(_meta) && { _meta }),
  };
}

export function promptResult({ description, messages }: JsonObject): GetPromptResult {
  if (isAbsent(messages)) throw unreadableAnswer(t('"{0}" is not a list.', 'messages'));
  return {
    ...(typeof description === 'string' && { description }),
    messages: listOf(messages).flatMap((message) => {
      const { role, content } = isObject(message) ? message : { role: 'user', content: message };
      return listOf(content).map((block) => ({
        role: role === 'assistant' ? ('assistant' as const) : ('user' as const),
        content: contentBlock(block),
      }));
    }),
  };
}

export function readResult({ contents }: JsonObject, uri: string): ReadResourceResult {
  if (isAbsent(contents)) throw unreadableAnswer(t('"{0}" is not a list.', 'contents'));
  return { contents: listOf(contents).map((item) => resourceContents(item, uri) ?? { uri, text: describe(item) }) };
}

export function completionValues({ completion }: JsonObject): string[] {
  return listOf(isObject(completion) ? completion.values : undefined)
    .filter((value) => typeof value === 'string' || typeof value === 'number')
    .map(String);
}

function contentBlock(block: unknown): ContentBlock {
  if (typeof block === 'string') return textBlock(block);
  return (isObject(block) ? knownBlock(block) : undefined) ?? textBlock(describe(block));
}

function knownBlock(block: JsonObject): ContentBlock | undefined {
  const annotated = isAbsent(block.annotations) ? undefined : conform(specTypeSchemas.Annotations, block.annotations);
  const extras = {
    ...(annotated && 'value' in annotated && { annotations: annotated.value }),
    ...(isObject(block._meta) && { _meta: block._meta }),
  };
  const { type = 'text', text, data, mimeType } = block;
  if (type === 'text' && text !== undefined) {
    return { type, text: typeof text === 'string' ? text : JSON.stringify(text), ...extras };
  }
  if ((type === 'image' || type === 'audio') && typeof data === 'string') {
    const [prefix = '', prefixType] = /^data:([^;,]{1,100});base64,/.exec(data) ?? [];
    const label = typeof mimeType === 'string' ? mimeType : (prefixType ?? 'application/octet-stream');
    return { type, data: data.slice(prefix.length), mimeType: label, ...extras };
  }
  if (type === 'resource') {
    const resource = resourceContents(block.resource, '');
    return resource && { type, resource, ...extras };
  }
  const link = conform(specTypeSchemas.ResourceLink, { ...block, name: block.name ?? block.uri });
  return 'value' in link ? link.value : undefined;
}

function resourceContents(item: unknown, fallbackUri: string): Contents | undefined {
  if (typeof item === 'string') return { uri: fallbackUri, text: item };
  if (!isObject(item)) return undefined;
  const { uri, mimeType, text, blob, _meta } = item;
  const head = {
    uri: typeof uri === 'string' ? uri : fallbackUri,
    ...(typeof mimeType === 'string' && { mimeType }),
    ...(isObject(_meta) && { _meta }),
  };
  if (typeof blob === 'string' && !text) return { ...head, blob };
  return typeof text === 'string' ? { ...head, text } : undefined;
}

/** Keeps what can be read of a block that we do not know, but never binary data as text. */
function describe(block: unknown): string {
  const withoutBinary = (_key: string, value: unknown): unknown =>
    typeof value === 'string' && value.length > 256 && /^(data:[^,]{0,100},)?[\w+/=\r\n-]{256}/.test(value)
      ? `(${value.length} characters of binary data)`
      : value;
  return `[Unsupported content] ${JSON.stringify(block, withoutBinary)}`;
}

function textBlock(text: string): ContentBlock {
  return { type: 'text', text };
}

function listOf(value: unknown): unknown[] {
  if (isAbsent(value)) return [];
  return Array.isArray(value) ? value : [value];
}

function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}
