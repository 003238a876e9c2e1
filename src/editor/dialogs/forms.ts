import { isCancellation } from '../../core/base/errors';
import { t } from '../../core/base/l10n';
import type { Queue } from '../../core/base/queue';
import type { Browser } from '../../core/connection/oauth/browser';
import type { Field, FormAnswer, FormRequest, Forms, VisitRequest } from '../../core/requests/types';
import type { Reports } from '../files/reports';
import { plainLabel } from '../text';
import { Form } from './form';
import { askUnbidden } from './unbidden';

/** A prompt's argument or a template's variable. */
export interface ValueField {
  name: string;
  description?: string;
  required: boolean;
  complete?(text: string, others: Record<string, string>, signal: AbortSignal): Promise<string[]>;
}

export class EditorForms implements Forms {
  constructor(private readonly ports: { dialogs: Queue; reports: Reports; browser: Pick<Browser, 'open'> }) {}

  fill({ server, message, fields }: FormRequest, signal: AbortSignal): Promise<FormAnswer> {
    const name = plainLabel(server, 60);
    const title = t('MCP server "{0}" asks', name);
    const form = new Form(fields, { title, asker: name, signal });
    const questions = fields.map((field) => [field.title, field.description].filter(Boolean).join(': '));
    const page = {
      title,
      text: message,
      proceed:
        fields.length === 0
          ? { label: `$(check) ${t('Accept')}` }
          : {
              label: `$(edit) ${t('Answer…')}`,
              description: plainLabel(fields.map((field) => field.title).join(', ')),
            },
      read: () => this.showRequest(server, [message, ...questions]),
      signal,
    };
    return this.ports.dialogs.run(async () => {
      for (;;) {
        const action = await askUnbidden(page);
        if (action !== 'accept') return { action };
        const result = await form.run();
        if (result === 'dismissed') return { action: 'cancel' };
        if (result === 'declined') return { action: 'decline' };
        if (result !== 'back') return { action: 'accept', content: result.value };
      }
    }, signal);
  }

  visit({ server, message, url, untilDone }: VisitRequest, signal: AbortSignal): Promise<FormAnswer['action']> {
    const page = {
      title: t('MCP server "{0}" asks you to open a page', plainLabel(server, 60)),
      text: url.href,
      summary: message,
      read: () => this.showRequest(server, [message, url.href]),
      signal,
    };
    const lookalike = url.hostname.includes('xn--') ? t('This name has letters that can imitate another site.') : '';
    const open = { label: `$(link-external) ${t('Open in Browser')}`, description: url.host, detail: lookalike };
    const done = { label: `$(check) ${t('Continue')}`, description: t('I have finished on the page') };
    return this.ports.dialogs.run(async () => {
      const action = await askUnbidden({ ...page, proceed: open });
      if (action !== 'accept') return action;
      if ((await this.ports.browser.open(url).catch(unlessCancelled)) === 'cancel') return 'cancel';
      return untilDone ? askUnbidden({ ...page, proceed: done }) : 'accept';
    }, signal);
  }

  /** A field left empty is absent from the result. `undefined` means that the user gave up. */
  async askValues(
    title: string,
    fields: readonly ValueField[],
    signal?: AbortSignal,
  ): Promise<Record<string, string> | undefined> {
    const form = new Form(fields.map(textField), { title: plainLabel(title), signal });
    // It waits its turn too, or a server's question could replace it half filled in.
    const result = await this.ports.dialogs.run(() => form.run(), signal).catch(unlessCancelled);
    return typeof result === 'object' ? (result.value as Record<string, string>) : undefined;
  }

  private showRequest(server: string, paragraphs: string[]): Promise<void> {
    const wrapped = paragraphs.join('\n\n').replace(/(.{70}\S{0,30}) /g, '$1\n');
    return this.ports.reports.show(`${server} request.txt`, wrapped, { preserveFocus: true });
  }
}

function unlessCancelled(error: unknown): 'cancel' {
  if (isCancellation(error)) return 'cancel';
  throw error;
}

function textField(field: ValueField): Field {
  const { name, description, required } = field;
  const complete = field.complete?.bind(field);
  return {
    name,
    title: name,
    description,
    required,
    control: {
      kind: 'text',
      read: (text) => text,
      complete: complete && ((text, others, signal) => complete(text, others as Record<string, string>, signal)),
    },
    problemWith: (answer) => (required && answer === undefined ? t('An answer is required.') : undefined),
  };
}
