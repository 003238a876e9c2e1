import * as vscode from 'vscode';
import { HostError } from '../../core/base/errors';
import { t } from '../../core/base/l10n';
import { listEndpointModels, tryModel } from '../../core/models/discovery';
import type { ModelKeys } from '../../core/models/keys';
import { DEFAULT_CONTEXT_WINDOW, MIN_CONTEXT_WINDOW, readModelEntry } from '../../core/models/settings';
import type { Endpoint, ListedModel } from '../../core/models/types';
import { endpointUrl } from '../../core/models/url';
import { signalOf } from '../cancellation';
import { ask, pick } from '../dialogs/inputs';
import { plainLabel } from '../text';
import { chooseSoleModel } from './chat-choice';
import { askKey } from './set-key';
import { addModelEntry } from './settings';
import { ENDPOINT_VENDOR } from './vendors';

/** `contextWindow` is what each serves out of the box, which for the local ones is far less than the model allows. */
const PRESETS = [
  { label: 'Ollama', url: 'http://localhost:11434/v1', contextWindow: 4096 },
  { label: 'llama.cpp', url: 'http://localhost:8080/v1', contextWindow: 4096 },
  { label: 'LM Studio', url: 'http://localhost:1234/v1', contextWindow: 4096 },
  { label: 'DeepSeek', url: 'https://api.deepseek.com/v1', contextWindow: 128_000 },
  { label: 'OpenRouter', url: 'https://openrouter.ai/api/v1', contextWindow: DEFAULT_CONTEXT_WINDOW },
];

/** Nothing is saved until the model has answered. */
export async function addModel(keys: ModelKeys): Promise<void> {
  const title = t('Add a Model');
  const source = await pick(title, t('Where does the model run?'), [
    ...PRESETS.map((preset) => ({ ...preset, description: preset.url })),
    {
      label: t('Another URL…'),
      description: t('Any OpenAI-compatible API'),
      url: '',
      contextWindow: DEFAULT_CONTEXT_WINDOW,
    },
  ]);
  const typedUrl = source.url || (await askUrl(title));
  const endpoint = await keys.endpoint(endpointUrl(typedUrl));

  const listed = await withKey(endpoint, t('Listing the models at {0}', endpoint.url), (signal) =>
    listEndpointModels(endpoint, signal),
  );
  const model = listed ? await pickModel(title, endpoint.url, listed) : await askModel(title, endpoint.url);
  const contextWindow = model.contextWindow ?? (await askContextWindow(title, source.contextWindow));
  const entry = { url: typedUrl, model: model.id, contextWindow, ...(model.images && { images: true }) };

  // llama.cpp names a model by the path of its file.
  const wantedName = model.id.replace(/^.*[/\\](?=.)|(?<=.)\.gguf$/g, '');
  const { tools } = await withKey(endpoint, t('Trying {0}', wantedName), (signal) =>
    tryModel(readModelEntry(wantedName, entry), endpoint.key, signal),
  );
  await keys.save(endpoint);
  const name = await addModelEntry(wantedName, { ...entry, ...(!tools && { tools }) });
  await chooseSoleModel({ vendor: ENDPOINT_VENDOR, id: name });
  void announce(name, tools);
}

/** Runs `work` with progress. Each time the endpoint wants another key, asks for one and puts it in `endpoint`. */
async function withKey<T>(endpoint: Endpoint, doing: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: plainLabel(doing), cancellable: true };
  for (;;) {
    try {
      return await vscode.window.withProgress(options, (_progress, token) => work(signalOf(token)));
    } catch (error) {
      if (!(error instanceof HostError) || error.code !== 'needsSignIn') throw error;
      const prompt = endpoint.key
        ? t('That key was refused. Enter another.')
        : t('This endpoint needs a key. It is kept in secret storage and sent only to this URL.');
      endpoint.key = await askKey(endpoint.url, prompt);
    }
  }
}

function askUrl(title: string): Promise<string> {
  const prompt = t('The base URL of an OpenAI-compatible API.');
  return ask({ title, prompt, placeHolder: 'http://localhost:8000/v1' }, (text) => {
    endpointUrl(text);
    return text.trim();
  });
}

async function pickModel(title: string, url: string, listed: ListedModel[]): Promise<ListedModel> {
  if (listed.length === 0) {
    throw new HostError('unavailable', t('{0} lists no models. Download or load one there, then try again.', url));
  }
  const items = listed.map((model) => ({
    model,
    label: plainLabel(model.id),
    description: model.contextWindow ? t('{0} tokens', model.contextWindow.toLocaleString(vscode.env.language)) : '',
  }));
  return (await pick(title, t('Pick a model'), items)).model;
}

function askModel(title: string, url: string): Promise<ListedModel> {
  return ask({ title, prompt: plainLabel(t('{0} has no list of models. Enter the name of one.', url)) }, (text) => {
    if (!text.trim()) throw new HostError('invalid', t('Enter the name that the API knows the model by.'));
    return { id: text.trim() };
  });
}

function askContextWindow(title: string, likely: number): Promise<number> {
  const prompt = t('The context window, in tokens, that the endpoint is set to serve. Requests are kept within it.');
  return ask({ title, prompt, value: String(likely) }, (text) => {
    const tokens = Number(text.replace(/[\s,_]/g, ''));
    if (Number.isSafeInteger(tokens) && tokens >= MIN_CONTEXT_WINDOW) return tokens;
    throw new HostError('invalid', t('Enter a whole number, at least {0}.', MIN_CONTEXT_WINDOW));
  });
}

async function announce(name: string, tools: boolean): Promise<void> {
  const message = tools
    ? t('{0} is in the model picker.', name)
    : t('{0} is added, but it cannot call tools, so the model picker lists it only in Ask mode.', name);
  if (await vscode.window.showInformationMessage(plainLabel(message), t('Open Chat'))) {
    await vscode.commands.executeCommand('mcpHost.openChat');
    await chooseSoleModel({ vendor: ENDPOINT_VENDOR, id: name });
  }
}
