import { existsSync } from 'node:fs';
import path from 'node:path';
import { readTextFile } from '../config/text-file';
import type { Folder, Surroundings } from '../config/types';
import { HOSTS, type OtherHost } from './hosts';

/** Some hosts keep their history in the same file. */
const LIMIT_MEGABYTES = 64;

export interface HostFile {
  host: OtherHost;
  path: string;
  /** Absent for a user's own file. */
  folder?: Folder;
}

/** Project files first. */
export function findHostFiles(surroundings: Surroundings, platform = process.platform): HostFile[] {
  const { home, folders } = surroundings;
  const userFiles = HOSTS.flatMap((host) => {
    const [, inApp, relative] = /^(<app>\/)?(.+)/.exec(host.userFile ?? '') ?? [];
    return relative ? [{ host, path: path.join(inApp ? appFolder(surroundings, platform) : home, relative) }] : [];
  }).filter((file) => existsSync(file.path));
  // With the home folder open, a user's file is also where a project's would be.
  return [...projectFiles(folders).filter((file) => !userFiles.some((own) => own.path === file.path)), ...userFiles];
}

/** Some project files hold other settings too, so being there is not enough. */
export function hasImportableFile(folders: readonly Folder[]): boolean {
  return projectFiles(folders).some((file) => {
    try {
      return /\b(?:command|url|serverUrl|httpUrl)\b/.test(readHostFile(file).split(file.host.key).slice(1).join());
    } catch {
      // The import says what is wrong with it.
      return true;
    }
  });
}

export function readHostFile(file: HostFile): string {
  return readTextFile(file.path, LIMIT_MEGABYTES);
}

function projectFiles(folders: readonly Folder[]): HostFile[] {
  return folders
    .flatMap((folder) =>
      HOSTS.flatMap((host) =>
        host.projectFile ? [{ host, folder, path: path.join(folder.path, host.projectFile) }] : [],
      ),
    )
    .filter((file) => existsSync(file.path));
}

function appFolder({ home, env }: Surroundings, platform: NodeJS.Platform): string {
  if (platform === 'darwin') return path.join(home, 'Library', 'Application Support');
  if (platform === 'win32') return env.APPDATA || path.join(home, 'AppData', 'Roaming');
  return env.XDG_CONFIG_HOME || path.join(home, '.config');
}
