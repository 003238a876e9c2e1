import { oneLine } from '../base/text';

const OPENING = /^<(server_data|attachment) [^\n]*>\n/;

/** Text that cannot close its own frame, or open another. */
function frame(tag: string, attribute: string, value: string, body: string): string {
  const inert = body.replace(/<(?=\/?server_data\b)|<(?=\/attachment>)/gi, '<\\');
  return `<${tag} ${attribute}=${JSON.stringify(oneLine(value, 300))}>\n${inert}\n</${tag}>`;
}

export function serverData(server: string, text: string): string {
  return frame('server_data', 'server', server, text);
}

export function attachmentData(label: string, text: string): string {
  return frame('attachment', 'name', label, text);
}

export interface Framed {
  open: string;
  body: string;
  close: string;
  /** The host's own words after the frame. */
  note: string;
}

/** Lets a text be shortened without losing the marks that say where it came from. */
export function splitFrame(text: string): Framed {
  const [open = '', tag] = OPENING.exec(text) ?? [];
  const close = `\n</${tag}>`;
  const end = open ? text.indexOf(close, open.length) : -1;
  if (end < 0) return { open: '', body: text, close: '', note: '' };
  return { open, body: text.slice(open.length, end), close, note: text.slice(end + close.length) };
}
