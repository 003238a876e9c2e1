import * as vscode from 'vscode';
import type { Redactor } from '../../core/base/redactor';
import { ModelKeys } from '../../core/models/keys';
import { registerCommands } from '../commands/register';
import { addModel } from './add-model';
import { EndpointProvider } from './endpoint-provider';
import { registerPlaceholder } from './placeholder';
import { setModelKey } from './set-key';
import { watchModels } from './settings';

export function registerModels({
  context,
  redactor,
}: {
  context: vscode.ExtensionContext;
  redactor: Redactor;
}): vscode.Disposable {
  const keys = new ModelKeys(context.secrets, redactor);
  const provider = new EndpointProvider(keys);
  const changed = new vscode.EventEmitter<void>();
  const watcher = watchModels((models) => {
    void provider.configure(models);
    changed.fire();
  });
  return vscode.Disposable.from(
    watcher,
    changed,
    provider,
    registerPlaceholder(changed.event),
    registerCommands({ addModel: () => addModel(keys), setModelKey: () => setModelKey(keys) }),
  );
}
