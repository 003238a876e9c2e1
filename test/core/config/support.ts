import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readServerEntries } from '../../../src/core/config/entries';
import { scratchFolder } from '../../support/host';

/** A home folder and two workspace folders, all temporary. */
export function makePlace(t, env = {}) {
  const root = scratchFolder(t);
  const [home, app, web] = ['home', 'my app', 'web'].map((name) => join(root, name));
  for (const folder of [home, app, web]) mkdirSync(folder);
  const folders = [
    { name: 'my app', path: app },
    { name: 'web', path: web },
  ];
  const surroundings = { trusted: true, workspaceId: 'test', folders, home, env };
  const read = (value, scope = 'workspace') => readServerEntries([{ scope, value }], surroundings);
  const entry = (definition, scope) => read({ s: definition }, scope).entries[0];
  return {
    root,
    home,
    app,
    web,
    folders,
    surroundings,
    read,
    entry,
    plan: (definition, scope) => entry(definition, scope).plan(),
    launch: (definition, secrets = {}) => entry(definition).plan().complete(secrets).launch,
  };
}

export function write(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}
