import { isObject } from '../base/json';
import { t } from '../base/l10n';
import { type Candidate, readEntry } from './entry';
import { isServerEntry, namedEntries } from './spellings';
import type { Scope, ServerEntry, SettingsDiagnostic, SettingsSource, Surroundings } from './types';

const NARROWNESS: Record<Scope, number> = { user: 0, workspace: 1, folder: 2 };

/** The narrowest scope wins each name. Within a scope the later source wins, but two folders both keep theirs. */
export function readServerEntries(
  sources: readonly SettingsSource[],
  surroundings: Surroundings,
): { entries: ServerEntry[]; diagnostics: SettingsDiagnostic[] } {
  const diagnostics: SettingsDiagnostic[] = [];
  const winners = new Map<string, Candidate>();
  const namesakes: Candidate[] = [];
  const warn = ({ source, path }: Candidate, message: string): void =>
    void diagnostics.push({ source, path, severity: 'warning', message });

  for (const source of sources.toSorted((a, b) => NARROWNESS[a.scope] - NARROWNESS[b.scope])) {
    for (const candidate of candidatesOf(source, diagnostics)) {
      const earlier = winners.get(candidate.name);
      if (earlier?.source === source) warn(earlier, t('"{0}" is defined twice. The later one is used.', earlier.name));
      if (earlier?.source.scope === 'folder' && earlier.source !== source) namesakes.push(candidate);
      else winners.set(candidate.name, candidate);
    }
  }
  for (const candidate of namesakes) {
    const wanted = `${candidate.name}@${candidate.source.folder?.name.replace(/[\s/]+/g, '-')}`;
    const name = freeName(wanted, (taken) => winners.has(taken));
    warn(candidate, t('Another folder also defines "{0}", so this server is named "{1}".', candidate.name, name));
    winners.set(name, candidate);
  }

  const read = [...winners].map(([name, candidate]) => readEntry(name, candidate, surroundings));
  return {
    entries: read.map(({ entry }) => entry),
    diagnostics: [...diagnostics, ...read.flatMap((result) => result.diagnostics)],
  };
}

/** `wanted`, or else `wanted-2`, `wanted-3` and so on. */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}-${count}`;
  return name;
}

function candidatesOf(source: SettingsSource, diagnostics: SettingsDiagnostic[]): Candidate[] {
  const { value } = source;
  if (value === undefined || value === null) return [];
  const unnamed = isServerEntry(value);
  if (isObject(value) && !unnamed) {
    return namedEntries(value).map((entry) => ({ ...entry, name: entry.name.trim(), source }));
  }
  const example = '{ "files": { "command": "npx" } }';
  const message = t('"mcpHost.servers" must give each server a name, as in {0}.', example);
  diagnostics.push({ source, path: [], severity: 'error', message });
  return [];
}
