import type { Caller } from '../base/caller';
import { explanationOf, HostError, messageOf, type ErrorCode } from '../base/errors';
import type { Redactor } from '../base/redactor';
import { estimateTokens } from '../base/tokens';
import type { Gate, Outcome } from '../gate/types';
import type { Servers } from '../servers/types';
import { renderResource, renderToolResult, type Rendered } from './content';
import type { Excerpts } from './excerpts';
import { serverData, serverFrame, type Framed } from './frames';
import { isKeptUri } from './kept-texts';
import { textPart, type Content } from './messages';
import { optionalCount, optionalText, requiredText } from './own-tools';
import { listResources } from './resource-list';
import type { AgentEvent } from './types';

const MAX_IMAGES = 8;

const FAILURES: Readonly<Record<ErrorCode, string>> = {
  denied: 'Denied: the call did not run. Do not try it again or work around it, unless the user asks you to.',
  invalid: 'Error: the call was not valid, and did not run. Correct it and try again.',
  cancelled: 'The call was cancelled. It may or may not have taken effect.',
  timeout: 'Error: the call timed out. Its outcome is unknown, so check before you repeat it.',
  connectionLost: 'Error: the connection was lost. The outcome of the call is unknown, so check before you repeat it.',
  unavailable: 'Error: the server is not available, and the call did not run.',
  needsSignIn: 'Error: the call did not run, because the user must sign in to the server first.',
  limit: 'Error: the call passed a limit, and gave no result.',
  serverError: 'Error: the call failed on the server.',
};

export interface AgentPorts {
  servers: Servers;
  gate: Gate;
  redactor: Redactor;
}

export interface ActionContext {
  caller: Caller;
  signal: AbortSignal;
  emit: (event: AgentEvent) => void;
  /** How large the answer may be. */
  tokens: number;
}

/** What any model can do through the host, each answered in words for that model. */
export class Actions {
  constructor(
    private readonly ports: AgentPorts,
    private readonly excerpts: Excerpts,
  ) {}

  async callTool(server: string, tool: string, args: unknown, context: ActionContext): Promise<Content> {
    const { caller, signal, emit, tokens } = context;
    emit({ type: 'callStarted', server, tool });
    const outcome = await this.ports.gate.callTool({
      server,
      tool,
      args,
      caller,
      signal,
      onProgress: (progress) => emit({ type: 'progress', server, tool, progress }),
    });
    emit({ type: 'callEnded', outcome });

    const notes: string[] = [];
    if (outcome.edited) {
      const sent = JSON.stringify(this.ports.redactor.json(outcome.args));
      notes.push(this.excerpts.shorten(`The user edited the arguments. They were: ${sent}`, tokens / 3));
    }
    if (outcome.status === 'toolError') notes.push('Error: the tool reported a failure.');
    const room = tokens - estimateTokens(notes.join());
    const answer =
      'result' in outcome ? this.show(server, renderToolResult(outcome.result), room) : this.failed(outcome, room);
    return [...notes.map((note) => textPart(`${note}\n`)), ...answer];
  }

  listResources(input: unknown, { tokens }: ActionContext): Content {
    const { servers, redactor } = this.ports;
    const name = optionalText(input, 'server');
    const page = { query: optionalText(input, 'query'), offset: optionalCount(input, 'offset'), tokens };
    return [textPart(listResources(name ? [servers.get(name)] : servers.all(), page, redactor))];
  }

  async readResource(input: unknown, { caller, signal, emit, tokens }: ActionContext): Promise<Content> {
    const uri = requiredText(input, 'uri');
    const offset = optionalCount(input, 'offset') ?? 0;
    const search = optionalText(input, 'search')?.trim();
    const { excerpts } = this;
    const part = (keptUri: string, text: Framed): Content => [
      textPart(
        search ? excerpts.search(keptUri, text, search, offset, tokens) : excerpts.page(keptUri, text, offset, tokens),
      ),
    ];
    if (isKeptUri(uri)) {
      const text = excerpts.kept.get(uri);
      if (!text) throw new HostError('invalid', 'That text is no longer kept.');
      return part(uri, text);
    }

    const server = requiredText(input, 'server');
    const outcome = await this.ports.gate.readResource({ server, uri, caller, signal });
    emit({ type: 'resourceRead', outcome });
    if (!('result' in outcome)) return this.failed(outcome, tokens);
    const rendered = renderResource(outcome.result);
    if (!search && offset === 0) return this.show(server, rendered, tokens);
    const text = serverFrame(server, this.ports.redactor.text(rendered.text));
    return part(excerpts.kept.keep(text), text);
  }

  /** For whatever went wrong before the gate was reached. */
  explain(error: unknown): Content {
    return [textPart(`Error: ${this.ports.redactor.text(messageOf(error))}`)];
  }

  private show(server: string, { text, images }: Rendered, tokens: number): Content {
    if (text === '') return [textPart('The server returned no content.')];
    const shown = this.excerpts.shortenFramed(serverFrame(server, this.ports.redactor.text(text)), tokens);
    const surplus = images.length > MAX_IMAGES ? [textPart(`[Only the first ${MAX_IMAGES} images are shown.]`)] : [];
    return [textPart(shown), ...images.slice(0, MAX_IMAGES), ...surplus];
  }

  /** Any cause but a denial may quote the server. */
  private failed({ server, status, error }: Extract<Outcome<unknown>, { error: HostError }>, tokens: number): Content {
    const cause = this.ports.redactor.text(explanationOf(error));
    const detail = status === 'denied' ? cause : serverData(server, cause);
    return [textPart(`${FAILURES[status]}\n`), textPart(this.excerpts.shorten(detail, tokens))];
  }
}
