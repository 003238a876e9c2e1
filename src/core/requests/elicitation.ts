import type { ElicitRequestFormParams, ElicitRequestURLParams, ElicitResult } from '@modelcontextprotocol/client';
import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import type { Redactor } from '../base/redactor';
import { assertSafeUrl } from '../connection/safe-url';
import type { RequestHandlers } from '../connection/types';
import type { Control, Field, Forms } from './types';

export interface ElicitationPorts {
  forms: Forms;
  redactor: Redactor;
}

/** Values stay as they are, because they go back to the server. */
function withTextMasked(field: Field, redactor: Redactor): Field {
  const { title, description, control } = field;
  const choices =
    control.kind !== 'text' && control.choices.map((choice) => ({ ...choice, title: redactor.text(choice.title) }));
  return {
    ...field,
    ...redactor.json({ title, description }),
    control: choices ? ({ ...control, choices } as Control) : control,
  };
}

export function elicitationHandler(
  server: string,
  { forms, redactor }: ElicitationPorts,
): RequestHandlers['elicitation'] {
  async function visit(params: ElicitRequestURLParams, signal: AbortSignal): Promise<ElicitResult> {
    const url = assertSafeUrl(params.url);
    // With an id, the server waits for the page by itself. Without one, the answer makes it try again.
    const untilDone = !params.elicitationId;
    const message = redactor.text(params.message);
    return { action: await forms.visit({ server, message, url, untilDone }, signal) };
  }

  async function fill(params: ElicitRequestFormParams, signal: AbortSignal): Promise<ElicitResult> {
    const { fieldsOf } = await import('./fields');
    const fields = fieldsOf(params.requestedSchema).map((field) => withTextMasked(field, redactor));
    const answer = await forms.fill({ server, message: redactor.text(params.message), fields }, signal);
    if (answer.action !== 'accept') return { action: answer.action };

    const given = new Map(Object.entries(answer.content));
    for (const field of fields) {
      const problem = field.problemWith(given.get(field.name));
      if (problem) throw new HostError('invalid', t('The answer to "{0}" was not sent. {1}', field.title, problem));
    }
    return answer;
  }

  return {
    capability: { form: {}, url: {} },
    elicit: (params, { signal }) => (params.mode === 'url' ? visit(params, signal) : fill(params, signal)),
  };
}
