import { lstatSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';

/** Windows looks in the working folder before PATH, and that may be a repository with an `npx.cmd` of its own. */
export function findOnWindowsPath(command: string, env: NodeJS.ProcessEnv): string | undefined {
  const listed = (name: string): string[] | undefined =>
    Object.entries(env)
      .find(([key]) => key.toUpperCase() === name)?.[1]
      ?.split(';');
  const folders = (listed('PATH') ?? []).map((folder) => folder.replaceAll('"', '')).filter(isAbsolute);
  const names = (listed('PATHEXT') ?? ['.COM', '.EXE', '.BAT', '.CMD']).filter(Boolean).map((end) => command + end);
  // The `npx` that lies beside `npx.cmd` is for another shell.
  if (command.includes('.')) names.unshift(command);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    // The alias of a Store application, such as `python.exe`, is a link that cannot be followed.
    return !lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}
