import { readFile } from 'node:fs/promises';
import { replacePrivateFile } from '../base/files';

const VERSION = 1;

/** A server's definitions as the user last saw them, by tool name. The empty name holds its instructions. */
export interface Baseline {
  texts: Map<string, string>;
  /** For each name, the hash of the change that a chat answer has mentioned. */
  announced: Map<string, string>;
}

interface Saved {
  version: number;
  texts: [string, string][];
  announced: [string, string][];
}

/** A missing, damaged or foreign file reads as a server that has not been seen yet. */
export async function loadBaseline(file: string): Promise<Baseline> {
  try {
    const saved = JSON.parse(await readFile(file, 'utf8')) as Saved;
    if (saved.version === VERSION) return { texts: new Map(saved.texts), announced: new Map(saved.announced) };
  } catch {
    // Falls through to an empty baseline.
  }
  return { texts: new Map(), announced: new Map() };
}

export async function saveBaseline(file: string, { texts, announced }: Baseline): Promise<void> {
  const saved: Saved = { version: VERSION, texts: [...texts], announced: [...announced] };
  await replacePrivateFile(file, JSON.stringify(saved));
}
