import * as vscode from 'vscode';
import { asEditorKnowsIt, openSettingsFile, pathOfSetting, possibleFiles, type SettingsPlace } from './settings-files';

type RangeFinder = (place: SettingsPlace) => vscode.Range | undefined;

async function rangeFinder(text: string): Promise<RangeFinder> {
  const locate = (await import('../../core/config/settings-text')).locator(text);
  const positionAt = (offset: number): vscode.Position => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return new vscode.Position(lines.length - 1, lines.at(-1)!.length);
  };
  return (place) => {
    const setting = pathOfSetting(place);
    const span = locate([...setting, ...place.path]);
    // Without the entry itself, this is some other profile's file.
    if (!span || span.depth < setting.length + Math.min(place.path.length, 1)) return undefined;
    return new vscode.Range(positionAt(span.offset), positionAt(span.offset + span.length));
  };
}

/** Where each was typed, as far as that can be told without opening a document. */
export function locateSettings(
  places: readonly SettingsPlace[],
  globalStorage: vscode.Uri,
): Promise<(vscode.Location | undefined)[]> {
  const files = new Map<string, PromiseLike<RangeFinder | undefined>>();
  const read = (uri: vscode.Uri): PromiseLike<RangeFinder | undefined> =>
    vscode.workspace.fs.readFile(uri).then(
      (bytes) => rangeFinder(new TextDecoder().decode(bytes)),
      () => undefined,
    );
  const locate = async (place: SettingsPlace): Promise<vscode.Location | undefined> => {
    for (const uri of possibleFiles(place.source, globalStorage)) {
      const file = files.get(uri.toString()) ?? read(uri);
      files.set(uri.toString(), file);
      const range = (await file)?.(place);
      if (range) return new vscode.Location(asEditorKnowsIt(uri), range);
    }
    return undefined;
  };
  return Promise.all(places.map(locate));
}

export async function revealSetting(place: SettingsPlace): Promise<void> {
  const editor = await openSettingsFile(place.source);
  const range = (await rangeFinder(editor.document.getText()))(place);
  if (!range) return;
  editor.selection = new vscode.Selection(range.start, range.end);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
