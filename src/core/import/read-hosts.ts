import path from 'node:path';
import { HostError, messageOf } from '../base/errors';
import { isObject } from '../base/json';
import { t } from '../base/l10n';
import { parseJsonc } from '../config/jsonc';
import { namedEntries } from '../config/spellings';
import type { Surroundings } from '../config/types';
import { anchored, type Converted, convertServer } from './convert';
import { type HostFile, readHostFile } from './host-files';
import { HOSTS } from './hosts';
import { parseToml } from './toml';

export interface Found extends Converted {
  file: HostFile;
}

/** A file that cannot be read is a problem, and does not stop the others. */
export function readHostFiles(
  files: readonly HostFile[],
  surroundings: Surroundings,
): { found: Found[]; problems: string[] } {
  const problems: string[] = [];
  const found = files.flatMap((file) => {
    try {
      return serversIn(file, surroundings).map((server) => ({ ...server, file }));
    } catch (error) {
      problems.push(messageOf(error));
      return [];
    }
  });
  return { found, problems };
}

function serversIn(file: HostFile, { env, folders }: Surroundings): Converted[] {
  const { host } = file;
  const content = (file.path.endsWith('.toml') ? parseToml : parseJsonc)(readHostFile(file), file.path) ?? {};
  const convertAll = (holder: unknown): Converted[] => {
    // People copy files between hosts, so another host's key is read when this one's is absent.
    const servers = isObject(holder) ? ([host, ...HOSTS].map(({ key }) => holder[key]).find(Boolean) ?? {}) : undefined;
    if (!isObject(holder) || !isObject(servers)) {
      throw new HostError('invalid', t('{0} must have an object of servers under "{1}".', file.path, host.key));
    }
    const origin = { dialect: host, inputs: holder.inputs, environment: env };
    return namedEntries(servers).map(({ name, value }) => convertServer(name, value, origin));
  };
  if (file.folder) return convertAll(content);

  const projects = host.projectsKey && isObject(content) ? content[host.projectsKey] : undefined;
  const ofOpenProjects = Object.entries(isObject(projects) ? projects : {})
    .filter(([project]) => folders.some((folder) => path.relative(folder.path, project) === ''))
    .flatMap(([project, holder]) => convertAll(holder).map((server) => anchored(server, project)));
  return [...convertAll(content).map((server) => anchored(server, '${workspaceFolder}')), ...ofOpenProjects];
}
