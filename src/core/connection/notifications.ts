import type { LoggingLevel } from '@modelcontextprotocol/client';
import type { JsonObject } from '../base/json';
import { shorten } from '../base/text';
import type { Calls } from './calls';
import { MAX_LOG_LINE_LENGTH } from './limits';
import { LIST_NAMES, type ConnectionEvents } from './types';

const LEVELS: LoggingLevel[] = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

/** Read here and not by the SDK, which drops a notification for one null field. */
export class Notifications {
  constructor(
    private readonly events: ConnectionEvents,
    private readonly calls: Calls,
  ) {}

  readonly receive = (method: string, params: JsonObject): boolean => {
    switch (method) {
      case 'notifications/tools/list_changed':
        this.events.listChanged('tools');
        return true;
      case 'notifications/prompts/list_changed':
        this.events.listChanged('prompts');
        return true;
      case 'notifications/resources/list_changed':
        this.events.listChanged('resources');
        this.events.listChanged('templates');
        return true;
      case 'notifications/resources/updated':
        if (typeof params.uri === 'string') this.events.resourceUpdated(params.uri);
        return true;
      case 'notifications/progress':
        this.progress(params);
        return true;
      case 'notifications/message':
        this.log(params);
        return true;
      default:
        return false;
    }
  };

  /** For when announcements may have been missed. */
  allListsChanged(): void {
    for (const list of LIST_NAMES) this.events.listChanged(list);
  }

  private progress({ progressToken, progress, total, message }: JsonObject): void {
    this.calls.find(progressToken)?.report({
      progress: Number(progress) || 0,
      ...(typeof total === 'number' && { total }),
      ...(typeof message === 'string' && { message }),
    });
  }

  private log({ level, logger, data, message }: JsonObject): void {
    const content = data ?? message ?? '';
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    const name = typeof level === 'string' ? level.toLowerCase().replace(/^warn$/, 'warning') : undefined;
    this.events.log(
      LEVELS.find((known) => known === name) ?? 'info',
      shorten(typeof logger === 'string' ? `${logger}: ${text}` : text, MAX_LOG_LINE_LENGTH),
    );
  }
}
