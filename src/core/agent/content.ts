import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ContentBlock, ReadResourceResult } from '@modelcontextprotocol/client';
import type { ChatModel, ImagePart } from '../base/chat-model';
import { isObject } from '../base/json';
import { oneLine } from '../base/text';
import { imageNote, textPart, type Content } from './messages';

/** The lowest limit among providers, in base64 characters. */
const MAX_IMAGE_LENGTH = 5 * 2 ** 20;
/** Providers refuse an image whose label is wrong, so its first bytes decide. */
const IMAGE_SIGNATURES = [
  ['image/png', /^89504e47/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^47494638/],
  ['image/webp', /^52494646.{8}57454250/],
] as const;

/** The text says where each image stood. */
export interface Rendered {
  text: string;
  images: ImagePart[];
}

export function renderBlocks(blocks: readonly ContentBlock[]): Rendered {
  const pieces = blocks.map(renderBlock);
  return { text: pieces.map(({ text }) => text).join('\n'), images: pieces.flatMap(({ images }) => images) };
}

/** Each block alone, whole and unmarked. */
export function contentParts(blocks: readonly ContentBlock[], model: Pick<ChatModel, 'acceptsImages'>): Content {
  return blocks.map(renderBlock).map(({ text, images: [image] }) => {
    if (!image) return textPart(text);
    return model.acceptsImages ? image : imageNote();
  });
}

export function renderResource({ contents }: ReadResourceResult): Rendered {
  const [only, ...others] = contents;
  if (only && others.length === 0) return renderContents(only);
  return renderBlocks(contents.map((resource) => ({ type: 'resource', resource })));
}

export function renderToolResult({ content, structuredContent }: CallToolResult): Rendered {
  const rendered = renderBlocks(content);
  if (structuredContent === undefined || repeatsContent(structuredContent, content)) return rendered;
  const binaries = new Set<unknown>(content.map(binaryOf).filter(Boolean));
  const json = JSON.stringify(structuredContent, (_key, value: unknown) =>
    binaries.has(value) ? '[the binary data above]' : value,
  );
  return { ...rendered, text: rendered.text ? `${rendered.text}\nStructured content: ${json}` : json };
}

function binaryOf(block: ContentBlock): string | undefined {
  if (block.type === 'resource') return 'blob' in block.resource ? block.resource.blob : undefined;
  return 'data' in block ? block.data : undefined;
}

/** SDKs also wrap a plain answer in an object with one key, and send a list as one block for each item. */
function repeatsContent(structured: unknown, content: readonly ContentBlock[]): boolean {
  const texts = content.flatMap((block) => (block.type === 'text' ? [block.text] : []));
  if (texts.some((text) => spells(text, structured))) return true;
  if (!isObject(structured) || Object.keys(structured).length !== 1) return false;
  const inner = structured.result ?? structured.content;
  if (texts.some((text) => spells(text, inner)) || isDeepStrictEqual(inner, content)) return true;
  return Array.isArray(inner) && texts.length > 0 && texts.length === inner.length
    ? texts.every((text, index) => spells(text, inner[index]))
    : false;
}

function spells(text: string, value: unknown): boolean {
  try {
    return text === value || isDeepStrictEqual(JSON.parse(text), value);
  } catch {
    return false;
  }
}

function plain(text: string): Rendered {
  return { text, images: [] };
}

function renderBlock(block: ContentBlock): Rendered {
  switch (block.type) {
    case 'text':
      return plain(block.text);
    case 'image':
      return renderBinary(block.data, block.mimeType);
    case 'audio':
      return plain(`[Audio (${oneLine(block.mimeType)}), which cannot be played to you.]`);
    case 'resource_link':
      return plain(`[Resource link: ${block.uri}] ${[block.title ?? block.name, block.description].join(' ').trim()}`);
    case 'resource': {
      const { text, images } = renderContents(block.resource);
      return { text: `[Resource: ${block.resource.uri}]\n${text}`, images };
    }
    default:
      return plain(`[Content of the unknown type "${oneLine(String((block as { type: unknown }).type))}".]`);
  }
}

function renderContents(contents: ReadResourceResult['contents'][number]): Rendered {
  return 'text' in contents ? plain(contents.text) : renderBinary(contents.blob, contents.mimeType);
}

function renderBinary(data: string, label = 'unknown type'): Rendered {
  const start = Buffer.from(data.slice(0, 24), 'base64').toString('hex');
  const [mimeType] = IMAGE_SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  if (mimeType && data.length > MAX_IMAGE_LENGTH) return plain(`[An image (${mimeType}) too large to show you.]`);
  if (mimeType) return { text: `[Image (${mimeType})]`, images: [{ type: 'image', mimeType, data }] };

  const bytes = Buffer.from(data, 'base64');
  if (!/^image\/(?!svg)/.test(label) && isUtf8(bytes) && !bytes.includes(0)) return plain(bytes.toString());
  return plain(`[Binary data (${oneLine(label)}, ${bytes.length} bytes), which cannot be shown to you.]`);
}
