/** The models in `mcpHost.models`. */
export const ENDPOINT_VENDOR = 'mcp-host';

/** The entry that stands in the picker while there is no model. */
export const PLACEHOLDER_VENDOR = 'mcp-host-none';

/**
 * VS Code 1.114 does not pass a cancellation on to the provider, which would go on generating, and billing. So a request
 * to one of our own models carries an id in this option, and this command stops the request with that id.
 */
export const STOP_OPTION = 'mcpHostStopId';
export const STOP_COMMAND = '_mcpHost.stopModelRequest';
