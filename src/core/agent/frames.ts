import { oneLine } from '../base/text';

const OPENING = /^<(server_data|attachment) [^\n]*>\n/;

/** A text between the marks that say where it came from. The parts stay apart, so a huge body is never copied. */
export interface Framed {
  open: string;
  body: string;
  close: string;
}

/** Text that cannot close its own frame, or open another. */
function frame(tag: string, attribute: string, value: string, text: string): Framed {
  return {
    open: `<${tag} ${attribute}=${JSON.stringify(oneLine(value, 300))}>\n`,
    body: text.replace(/<(?=\/?server_data\b|\/attachment\s*>)/gi, '<\\'),
    close: `\n</${tag}>`,
  };
}

export function joinFrame({ open, body, close }: Framed): string {
  return open + body + close;
}

export function serverFrame(server: string, text: string): Framed {
  return frame('server_data', 'server', server, text);
}

export function serverData(server: string, text: string): string {
  return joinFrame(serverFrame(server, text));
}

export function attachmentData(label: string, text: string): string {
  return joinFrame(frame('attachment', 'name', label, text));
}

/** `note` is the host's own words after the frame. */
export function splitFrame(text: string): Framed & { note: string } {
  const [open = '', tag] = OPENING.exec(text) ?? [];
  const close = `\n</${tag}>`;
  const end = open ? text.indexOf(close, open.length) : -1;
  if (end < 0) return { open: '', body: text, close: '', note: '' };
  return { open, body: text.slice(open.length, end), close, note: text.slice(end + close.length) };
}
