import * as vscode from 'vscode';
import { HostError } from '../../core/base/errors';
import { t } from '../../core/base/l10n';
import { readKey, type ModelKeys } from '../../core/models/keys';
import { plainLabel } from '../text';
import { ask, pick } from '../dialogs/inputs';
import { configuredModels } from './settings';

export function askKey(url: string, prompt: string): Promise<string | undefined> {
  return ask({ title: t('API key for {0}', url), prompt, password: true }, readKey);
}

export async function setModelKey(keys: ModelKeys): Promise<void> {
  const models = configuredModels();
  const items = [...new Set(models.map(({ url }) => url))].map((url) => ({
    url,
    label: plainLabel(url),
    description: plainLabel(models.flatMap((model) => (model.url === url ? [model.name] : [])).join(', ')),
  }));
  if (!items[0]) throw new HostError('invalid', t('There is no model of your own yet. Run "MCP Host: Add a Model".'));
  const { url } =
    items.length > 1 ? await pick(t("Set a Model's API Key"), t('Which endpoint is the key for?'), items) : items[0];
  const key = await askKey(
    url,
    t('It is kept in secret storage and sent only to this URL. Leave it empty to remove the key.'),
  );
  await keys.save({ url, key });
  const message = key ? t('The key for {0} is saved.', url) : t('The key for {0} is removed.', url);
  void vscode.window.showInformationMessage(plainLabel(message));
}
