import type { HostError } from '../base/errors';
import type { Redactor } from '../base/redactor';
import type { ConnectionEvents } from '../connection/types';
import { BoundedLog, head } from './bounded-log';
import type { LogLine } from './types';

const MAX_LINE_LENGTH = 8000;

type Source = Parameters<ConnectionEvents['log']>[0];

const LEVELS: Readonly<Record<Source, LogLine['level']>> = {
  debug: 'debug',
  info: 'info',
  notice: 'info',
  // Servers write everything to stderr, so it says nothing about severity.
  stderr: 'info',
  stdout: 'warning',
  warning: 'warning',
  error: 'error',
  critical: 'error',
  alert: 'error',
  emergency: 'error',
};

export class ServerLog extends BoundedLog {
  constructor(private readonly redactor: Redactor) {
    super();
  }

  write(source: Source, text: string): void {
    const prefix = source === 'stderr' || source === 'stdout' ? `[${source}] ` : '';
    this.keep(LEVELS[source], prefix + head(text, MAX_LINE_LENGTH, this.redactor));
  }

  failure({ message, diagnosis }: HostError): void {
    // A cause may end in the server's own words, with no full stop.
    this.write('error', diagnosis.nextStep ? `${message}\n${diagnosis.nextStep}` : message);
  }

  private keep(level: LogLine['level'], text: string): void {
    this.append(level, text.length, () => this.redactor.text(text));
  }
}
