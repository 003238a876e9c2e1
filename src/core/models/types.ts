/** Where requests go. `url` is normalised, and `key` was given for exactly that URL. */
export interface Endpoint {
  url: string;
  key: string | undefined;
}

/** One entry of `mcpHost.models`, with its defaults filled in. */
export interface ModelSettings {
  name: string;
  url: string;
  model: string;
  contextWindow: number;
  /** When left out, the endpoint decides. */
  maxOutputTokens?: number;
  images: boolean;
  tools: boolean;
}

/** What an endpoint says about one of its models. Most say only the id. */
export interface ListedModel {
  id: string;
  contextWindow?: number;
  images?: boolean;
}
