import type { ContentBlock } from '@modelcontextprotocol/client';
import mime from 'mime/lite';
import * as vscode from 'vscode';
import type { Attachment } from '../../core/agent/types';
import { messageOf } from '../../core/base/errors';
import { isObject } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import { fileNameFor } from '../../core/resources/address';
import type { Ticks } from '../../core/resources/ticks';
import type { Server, Servers } from '../../core/servers/types';
import { addressOf, resourceFileUri } from '../files/resource-files';
import type { Answer } from './answer';

const FILE_LIMIT_MB = 32;

function imageBlock(bytes: Uint8Array, mimeType: string): ContentBlock {
  return { type: 'image', mimeType, data: Buffer.from(bytes).toString('base64') };
}

async function readFile(uri: vscode.Uri): Promise<ContentBlock> {
  const { type, size } = await vscode.workspace.fs
    .stat(uri)
    .then(undefined, () => ({ type: vscode.FileType.File, size: 0 }));
  if (type & vscode.FileType.Directory) {
    const entries = await vscode.workspace.fs.readDirectory(uri);
    const names = entries.map(([name, kind]) => (kind & vscode.FileType.Directory ? `${name}/` : name));
    return { type: 'text', text: `A folder that holds:\n${names.join('\n')}` };
  }
  if (size > FILE_LIMIT_MB * 2 ** 20) throw new Error(t('It is larger than {0} MB.', FILE_LIMIT_MB));
  const mimeType = mime.getType(uri.path) ?? '';
  if (/^image\/(?!svg)/.test(mimeType)) return imageBlock(await vscode.workspace.fs.readFile(uri), mimeType);
  // The editor knows the file's encoding, and has any unsaved edits.
  return { type: 'text', text: (await vscode.workspace.openTextDocument(uri)).getText() };
}

/** Reads what goes with one request. What cannot be read is named in the answer, and the request goes on. */
export class AttachmentReader {
  constructor(
    private readonly servers: Servers,
    private readonly answer: Answer,
    private readonly signal: AbortSignal,
  ) {}

  ticked(ticks: Ticks): Promise<Attachment[]> {
    const usable = this.servers.all().filter(({ state }) => state.kind !== 'disabled');
    return this.gather(
      usable.flatMap((server) => ticks.of(server).map((uri) => [uri, this.resource(server, uri)] as const)),
    );
  }

  attached(references: readonly vscode.ChatPromptReference[]): Promise<Attachment[]> {
    return this.gather(references.map((reference) => [reference.id, this.reference(reference)] as const));
  }

  private async gather(reads: (readonly [string, Promise<Attachment | undefined>])[]): Promise<Attachment[]> {
    const attachments = reads.map(([name, read]) =>
      read.catch((error: unknown) => {
        if (!this.signal.aborted) this.answer.warn(t('{0} was not sent. {1}', name, messageOf(error)));
        return undefined;
      }),
    );
    return (await Promise.all(attachments)).filter((attachment) => attachment !== undefined);
  }

  private async resource(server: Server, uri: string, only?: number): Promise<Attachment> {
    const { contents } = await server.readResource(uri, { signal: this.signal });
    const parts = [...contents.entries()].filter(([index]) => only === undefined || index === only);
    for (const [index, content] of parts) {
      this.answer.stream.reference(resourceFileUri({ server: server.name, uri, index }, fileNameFor(content)));
    }
    const content = parts.map(([, resource]): ContentBlock => ({ type: 'resource', resource }));
    return { label: `${uri} from the MCP server "${server.name}"`, content };
  }

  private async reference({
    id,
    value,
    modelDescription,
  }: vscode.ChatPromptReference): Promise<Attachment | undefined> {
    if (value instanceof vscode.Location) {
      const document = await vscode.workspace.openTextDocument(value.uri);
      const { start, end } = value.range;
      this.answer.stream.reference(value);
      const label = `${value.uri.fsPath}, lines ${start.line + 1} to ${end.line + 1}`;
      return { label, content: [{ type: 'text', text: document.getText(value.range) }] };
    }
    if (value instanceof vscode.Uri) {
      const address = addressOf(value);
      if (address) return this.resource(this.servers.get(address.server), address.uri, address.index);
      const content = [await readFile(value)];
      this.answer.stream.reference(value);
      return { label: value.fsPath, content };
    }
    // The editor adds an index of its own agent's skills and instructions, which names tools that we do not offer.
    if (id.startsWith('vscode.customizations') || id.startsWith('vscode.prompt.instructions.text')) return undefined;
    if (typeof value === 'string') return { label: modelDescription ?? id, content: [{ type: 'text', text: value }] };
    if (isObject(value) && typeof value.data === 'function' && typeof value.mimeType === 'string') {
      const bytes = await (value as { data(): Promise<Uint8Array> }).data();
      return { label: 'a pasted image', content: [imageBlock(bytes, value.mimeType)] };
    }
    throw new Error(t('@mcp cannot read this kind of attachment.'));
  }
}
