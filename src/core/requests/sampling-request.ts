import type { ContentBlock, CreateMessageRequestParams, SamplingMessage, Tool } from '@modelcontextprotocol/client';
import type { ChatModel, Message, ModelRequest, Part } from '../base/chat-model';
import type { ModelFormat } from './types';

type Block = Extract<SamplingMessage['content'], unknown[]>[number];

/** Built from the server's own request and nothing else, whatever its `includeContext` says. */
export function modelRequestOf(
  server: string,
  params: CreateMessageRequestParams,
  model: ChatModel,
  format: ModelFormat,
): { request: ModelRequest; toolsByAlias: Map<string, Tool> } {
  const tools = params.toolChoice?.mode === 'none' ? [] : (params.tools ?? []);
  const offered = tools.map((tool) => ({ real: tool, tool: format.tool(server, tool) }));
  const aliasOf = (name: string): string => format.tool(server, { name, inputSchema: { type: 'object' } }).name;

  // Some providers refuse tool calls in the history of a request that offers no tools, so there they become text.
  function partsOf(block: Block): Part[] {
    if (block.type === 'tool_use') {
      return offered.length > 0
        ? [{ type: 'toolCall', id: block.id, name: aliasOf(block.name), input: block.input }]
        : [{ type: 'text', text: `[Called ${block.name} with ${JSON.stringify(block.input)}]` }];
    }
    if (block.type !== 'tool_result') return format.content([block], model);
    const content = format.content(resultBlocks(block), model);
    return offered.length > 0
      ? [{ type: 'toolResult', callId: block.toolUseId, content }]
      : [{ type: 'text', text: '[Tool result]\n' }, ...content];
  }

  const messages: Message[] = params.messages.map(({ role, content }) => ({
    role,
    parts: [content].flat().flatMap(partsOf),
  }));
  if (params.systemPrompt) messages.unshift({ role: 'user', parts: [{ type: 'text', text: params.systemPrompt }] });

  return {
    request: {
      messages,
      tools: offered.map(({ tool }) => tool),
      requireTool: offered.length > 0 && params.toolChoice?.mode === 'required',
      maxTokens: params.maxTokens,
      temperature: params.temperature,
    },
    toolsByAlias: new Map(offered.map(({ real, tool }) => [tool.name, real])),
  };
}

function resultBlocks({
  content,
  structuredContent,
  isError,
}: Extract<Block, { type: 'tool_result' }>): ContentBlock[] {
  const blocks: ContentBlock[] =
    content.length === 0 && structuredContent !== undefined
      ? [{ type: 'text', text: JSON.stringify(structuredContent) }]
      : content;
  return isError ? [{ type: 'text', text: 'The tool failed.\n' }, ...blocks] : blocks;
}
