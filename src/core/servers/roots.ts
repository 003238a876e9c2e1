import type { Policy, Surroundings } from '../config/types';

export function rootsOf({ roots }: Policy, { folders }: Surroundings): readonly string[] {
  if (roots === true) return folders.map((folder) => folder.path);
  return roots === false ? [] : roots;
}
