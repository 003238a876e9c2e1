import type { ModelRequest } from '../base/chat-model';
import { isObject, type JsonObject } from '../base/json';
import { EndpointModel, OutputLimitReached } from './endpoint-model';
import { notAnEndpoint, NotFound, ToolsRefused } from './failures';
import { MIN_CONTEXT_WINDOW } from './settings';
import type { Endpoint, ListedModel, ModelSettings } from './types';

/** Undefined when the API has no list. If the URL is what is wrong, trying a model will say so. */
export async function listEndpointModels(endpoint: Endpoint, signal: AbortSignal): Promise<ListedModel[] | undefined> {
  const { modelCatalog } = await import('./client');
  const catalog = await modelCatalog(endpoint, signal).catch((error: unknown) => {
    if (!(error instanceof NotFound)) throw error;
  });
  if (catalog === undefined) return undefined;
  // With nothing installed, Ollama's list is null.
  const entries = isObject(catalog) && catalog.data !== undefined ? (catalog.data ?? []) : catalog;
  if (!Array.isArray(entries)) throw notAnEndpoint(endpoint.url);
  // llama.cpp says what its models can do in a second list.
  const details = isObject(catalog) && Array.isArray(catalog.models) ? catalog.models.filter(isObject) : [];
  return entries
    .filter(isObject)
    .flatMap((entry) =>
      typeof entry.id === 'string'
        ? [describe(entry.id, { ...details.find(({ model }) => model === entry.id), ...entry })]
        : [],
    )
    .toSorted((a, b) => a.id.localeCompare(b.id));
}

function describe(id: string, entry: JsonObject): ListedModel {
  const { context_length, context_window, max_model_len, meta, architecture, capabilities } = entry;
  const sizes = [context_length, context_window, max_model_len, isObject(meta) && meta.n_ctx];
  const inputs = isObject(architecture) ? architecture.input_modalities : capabilities;
  return {
    id,
    contextWindow: sizes.find(
      (size): size is number => Number.isSafeInteger(size) && Number(size) >= MIN_CONTEXT_WINDOW,
    ),
    images: Array.isArray(inputs) ? inputs.includes('image') || inputs.includes('multimodal') : undefined,
  };
}

/** Sends a very short request, because a list proves neither the key nor the model. Says if it may offer tools. */
export async function tryModel(
  settings: ModelSettings,
  key: string | undefined,
  signal: AbortSignal,
): Promise<{ tools: boolean }> {
  const model = new EndpointModel(settings, { endpoint: (url) => Promise.resolve({ url, key }) });
  const request: ModelRequest = {
    messages: [{ role: 'user', parts: [{ type: 'text', text: 'Say OK.' }] }],
    tools: [{ name: 'wait', description: 'Does nothing.', inputSchema: { type: 'object', properties: {} } }],
    maxTokens: 16,
  };
  try {
    for await (const _part of model.send(request, signal)) break;
  } catch (error) {
    if (error instanceof ToolsRefused && settings.tools) return tryModel({ ...settings, tools: false }, key, signal);
    if (!(error instanceof OutputLimitReached)) throw error;
  }
  return { tools: settings.tools };
}
