import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { cancelledError } from '../../core/base/abort';
import { t } from '../../core/base/l10n';
import type { Redactor } from '../../core/base/redactor';
import { completerFor } from '../../core/prompts/completion';
import { fileNameFor } from '../../core/resources/address';
import type { Snapshot } from '../../core/resources/open-resources';
import { expandTemplate, templateVariables } from '../../core/resources/templates';
import type { Ticks } from '../../core/resources/ticks';
import type { Server, Servers } from '../../core/servers/types';
import { attachToChat } from '../chat/open-chat';
import type { EditorForms } from '../dialogs/forms';
import { bytesOf, resourceFileUri, type ResourceFiles } from '../files/resource-files';
import { plainLabel } from '../text';
import { findResource } from './find-resource';
import { registerCommands } from './register';

/** Plain data, because links in chat answers carry it too. */
export interface ResourceTarget {
  serverName: string;
  uri: string;
  isTemplate?: boolean;
}

interface Part {
  file: vscode.Uri;
  fileName: string;
  content: Snapshot['contents'][number];
}

export function registerResourceCommands({
  servers,
  files,
  ticks,
  forms,
  redactor,
}: {
  servers: Servers;
  files: ResourceFiles;
  ticks: Ticks;
  forms: EditorForms;
  redactor: Redactor;
}): vscode.Disposable {
  async function fillTemplate(server: Server, template: string): Promise<string> {
    const fields = templateVariables(template).map(({ name, required, exploded }) => ({
      name,
      required,
      description: exploded ? t('Separate several values with commas.') : undefined,
      complete: completerFor(server, { type: 'ref/resource', uri: template }, name),
    }));
    const values = fields.length > 0 ? await forms.askValues(redactor.text(`${server.name}: ${template}`), fields) : {};
    if (!values) throw cancelledError();
    return expandTemplate(template, values);
  }

  async function read(target: ResourceTarget): Promise<Part[]> {
    const server = servers.get(target.serverName);
    const uri = target.isTemplate ? await fillTemplate(server, target.uri) : target.uri;
    const { contents } = await vscode.window.withProgress({ location: { viewId: 'mcpHost.resources' } }, () =>
      files.contents.readAgain(server, uri),
    );
    if (contents.length === 0) throw new Error(t('{0} returned nothing for {1}.', server.name, redactor.text(uri)));
    const listedType = server.catalog?.resources.find((resource) => resource.uri === uri)?.mimeType;
    return contents.map((content, index) => {
      const fileName = redactor.text(fileNameFor({ uri: content.uri, mimeType: content.mimeType ?? listedType }));
      return { content, fileName, file: resourceFileUri({ server: server.name, uri, index }, fileName) };
    });
  }

  async function choose(parts: Part[]): Promise<Part[]> {
    if (parts.length === 1) return parts;
    const items = parts.map((part) => ({
      ...part,
      label: plainLabel(part.fileName),
      description: plainLabel(redactor.text(part.content.uri)),
      picked: true,
    }));
    const title = t('This resource has {0} parts', parts.length);
    return (await vscode.window.showQuickPick(items, { title, canPickMany: true })) ?? [];
  }

  async function openResource(target: ResourceTarget): Promise<void> {
    const parts = await choose(await read(target));
    for (const { file } of parts) {
      await vscode.commands.executeCommand('vscode.open', file, parts.length > 1 ? { preview: false } : undefined);
    }
  }

  async function saveResource(target: ResourceTarget): Promise<void> {
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
    for (const { fileName, content } of await choose(await read(target))) {
      const destination = await vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(folder, fileName) });
      if (!destination) return;
      await vscode.workspace.fs.writeFile(destination, bytesOf(content));
    }
  }

  return registerCommands({
    openResource,
    saveResource,
    attachResource: async (target: ResourceTarget) => attachToChat((await read(target)).map(({ file }) => file)),
    copyResourceUri: ({ uri }: ResourceTarget) => vscode.env.clipboard.writeText(uri),
    untickResources: () => ticks.clear(),
    findResource: async () => openResource(await findResource(servers, redactor)),
  });
}
