import type { RequestId } from '@modelcontextprotocol/client';
import { isObject } from '../../base/json';
import { t } from '../../base/l10n';
import type { ChannelEvents } from '../channel';
import { unreadableAnswer } from '../errors';
import { messageTooLarge } from '../limits';
import { parseJson } from '../parse-json';
import { EDGE_BYTES, FrameReader } from './frames';

/** How a JSON-RPC message begins, whatever the order of its members. */
const MESSAGE_START = /\{\s*"(?:jsonrpc|id|result|error|method|params)"\s*:/g;
/** Bounds the work on a line that is full of false starts. */
const MAX_FALSE_STARTS = 16;
const ID = String.raw`"id"\s*:\s*("[^"\\]*"|\d+)`;
const VERSION = String.raw`"jsonrpc"\s*:\s*"2\.0"`;
const ID_FIRST = new RegExp(
  String.raw`^[^{]*\{\s*(?:${VERSION}\s*,\s*)?${ID}\s*,\s*(?:${VERSION}\s*,\s*)?"(?:result|error)"`,
);
const ID_LAST = new RegExp(String.raw`${ID}\s*(?:,\s*${VERSION}\s*)?\}\s*$`);

type MessageEvents = Pick<ChannelEvents, 'message' | 'noise' | 'unreadable'>;

/** Reads the messages in a server's output, and reports the rest as noise. */
export function messageReader(framing: 'lines' | 'headers', events: MessageEvents): FrameReader {
  return new FrameReader(framing, {
    frame: (text) => {
      const value = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
      if (value === undefined) salvage(text, events);
      else events.message(value);
    },
    oversized: (head, tail) => {
      if (isRequest(head) || !head.includes('{')) {
        events.noise(messageTooLarge().message);
      } else {
        events.unreadable(answeredId(head, tail), messageTooLarge());
      }
    },
  });
}

/** Finds messages that share a line with a byte order mark, a banner or each other. */
function salvage(line: string, events: MessageEvents): void {
  const noise = (text: string): void => {
    if (text.trim()) events.noise(text.trim());
  };
  const starts = new RegExp(MESSAGE_START);
  let read = 0;
  let falseStarts = 0;
  let found = false;
  for (let start; falseStarts < MAX_FALSE_STARTS && (start = starts.exec(line)?.index) !== undefined;) {
    const end = endOfObject(line, start);
    const value = parseJson(line.slice(start, end));
    if (value === undefined) {
      falseStarts++;
      continue;
    }
    noise(line.slice(read, start));
    events.message(value);
    found ||= isObject(value) && 'jsonrpc' in value;
    read = starts.lastIndex = end;
  }
  noise(line.slice(read));
  if (falseStarts > 0 && !found) reportBrokenAnswer(line.slice(0, EDGE_BYTES), line.slice(-EDGE_BYTES), events);
}

/** Without this, the call that a broken answer was meant for would wait out its whole timeout. */
function reportBrokenAnswer(head: string, tail: string, events: MessageEvents): void {
  const isAnswer = /^\s*\{/.test(head) && (head + tail).includes('"jsonrpc"') && !isRequest(head);
  const id = isAnswer ? answeredId(head, tail) : undefined;
  if (id !== undefined) events.unreadable(id, unreadableAnswer(t('It is not valid JSON on one line.')));
}

function isRequest(head: string): boolean {
  return /"(method|params)"\s*:/.test(head.split(/"(?:result|error)"/)[0] ?? '');
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  return start;
}

function answeredId(head: string, tail: string): RequestId | undefined {
  return parseJson((ID_FIRST.exec(head) ?? ID_LAST.exec(tail))?.[1] ?? '') as RequestId | undefined;
}
