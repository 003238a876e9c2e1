import * as vscode from 'vscode';
import { messageOf } from '../../core/base/errors';
import { t } from '../../core/base/l10n';
import type { Redactor } from '../../core/base/redactor';
import { addressToPath, pathToAddress, type ResourceAddress } from '../../core/resources/address';
import { OpenResources, type Snapshot } from '../../core/resources/open-resources';
import type { Servers } from '../../core/servers/types';
import { plainLabel } from '../text';

// The editor's own MCP client has taken `mcp-resource`.
const SCHEME = 'mcp-host-resource';

export function resourceFileUri(address: ResourceAddress, fileName: string): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: addressToPath(address, fileName) });
}

export function addressOf(file: vscode.Uri): ResourceAddress | undefined {
  return file.scheme === SCHEME ? pathToAddress(file.path) : undefined;
}

export function bytesOf(content: Snapshot['contents'][number]): Buffer {
  return 'text' in content ? Buffer.from(content.text) : Buffer.from(content.blob, 'base64');
}

function filesInTabs(): vscode.Uri[] {
  const inputs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
  return inputs.flatMap((input) =>
    input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? [input.uri] : [],
  );
}

function tabsOf(server: string, uri: string): vscode.Uri[] {
  return filesInTabs().filter((file) => {
    const address = addressOf(file);
    return address?.server === server && address.uri === uri;
  });
}

function readOnly(file: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(file);
}

/** Resources as read-only files, so that the editor's own viewers and languages serve them. */
export class ResourceFiles implements vscode.FileSystemProvider {
  readonly contents = new OpenResources();
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  readonly createDirectory = readOnly;
  readonly writeFile = readOnly;
  readonly delete = readOnly;
  readonly rename = readOnly;

  constructor(
    private readonly servers: Servers,
    private readonly redactor: Redactor,
  ) {}

  register(): vscode.Disposable {
    const releaseUnused = (): void => this.contents.release((server, uri) => tabsOf(server, uri).length === 0);
    return vscode.Disposable.from(
      vscode.workspace.registerFileSystemProvider(SCHEME, this, { isCaseSensitive: true, isReadonly: true }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && releaseUnused()),
      this.contents.onDidChange(({ server, uri }) => {
        const tabs = tabsOf(server, uri);
        this.changed.fire(tabs.map((file) => ({ type: vscode.FileChangeType.Changed, uri: file })));
      }),
    );
  }

  async stat(file: vscode.Uri): Promise<vscode.FileStat> {
    if (!addressOf(file)) return { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    const { content, readAt } = await this.read(file);
    const size = 'text' in content ? Buffer.byteLength(content.text) : Buffer.byteLength(content.blob, 'base64');
    return { type: vscode.FileType.File, ctime: 0, mtime: readAt, size };
  }

  async readFile(file: vscode.Uri): Promise<Uint8Array> {
    const { content } = await this.read(file);
    return bytesOf('text' in content ? this.redactor.json(content) : content);
  }

  readDirectory(): [] {
    return [];
  }

  /** Subscriptions follow reads and tabs, so there is nothing to do here. */
  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  private async read(file: vscode.Uri): Promise<{ content: Snapshot['contents'][number]; readAt: number }> {
    const address = addressOf(file);
    if (!address) throw vscode.FileSystemError.FileIsADirectory(file);
    try {
      const { contents, readAt } = await this.contents.read(this.servers.get(address.server), address.uri);
      const content = contents[address.index];
      if (!content) throw new Error(t('The server no longer returns this part of the resource.'));
      return { content, readAt };
    } catch (error) {
      throw vscode.FileSystemError.Unavailable(plainLabel(messageOf(error), 1000));
    }
  }
}
