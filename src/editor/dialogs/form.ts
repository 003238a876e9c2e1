import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { Answers, Field, FieldValue } from '../../core/requests/types';
import { plainLabel } from '../text';
import { askField } from './field-steps';
import { runStep, type Frame, type StepResult } from './step';

export interface FormOptions {
  title: string;
  /** The last look's first row, and what its question says. */
  submit: { label: string; prompt: string };
  /** A server asked: Back on the first field leaves the form, and the last look offers to decline. */
  unbidden?: boolean;
  signal?: AbortSignal;
}

/** A page for each field, then a last look if there are several. Answers outlive Back, even out of the form. */
export class Form {
  private readonly answers: Answers = Object.create(null) as Answers;

  constructor(
    private readonly fields: readonly Field[],
    private readonly options: FormOptions,
  ) {
    for (const field of fields) this.keep(field, field.initial);
  }

  async run(): Promise<StepResult<Answers> | 'declined'> {
    const { title, unbidden, signal } = this.options;
    const total = this.fields.length;
    let index = 0;
    let correcting = false;
    while (index >= 0) {
      const field = this.fields[index];
      if (field) {
        const canGoBack = index > 0 || correcting || unbidden;
        const position = { step: index + 1, total };
        const result = await askField(field, this.answers, { title, position, canGoBack, signal });
        if (result === 'dismissed') return result;
        if (result !== 'back') this.keep(field, result.value);
        index = correcting ? total : index + (result === 'back' ? -1 : 1);
        continue;
      }
      const result = total > 1 ? await this.lastLook({ title, canGoBack: true, signal }) : { value: 'submit' as const };
      if (result === 'dismissed') return result;
      correcting = result !== 'back';
      if (result === 'back') index = total - 1;
      else if (result.value === 'submit') return { value: { ...this.answers } };
      else if (result.value === 'decline') return 'declined';
      else index = result.value;
    }
    return 'back';
  }

  private keep({ name }: Field, value: FieldValue | undefined): void {
    if (value === undefined) delete this.answers[name];
    else this.answers[name] = value;
  }

  /** A number is the index of a field to change. */
  private lastLook(frame: Frame): Promise<StepResult<'submit' | 'decline' | number>> {
    const { submit, unbidden } = this.options;
    const pick = vscode.window.createQuickPick<vscode.QuickPickItem & { value?: 'submit' | 'decline' | number }>();
    pick.prompt = submit.prompt;
    pick.placeholder = t('Choose an answer to change it');
    pick.items = [
      { label: `$(check) ${submit.label}`, value: 'submit' },
      ...(unbidden ? [{ label: `$(close) ${t('Decline')}`, value: 'decline' as const }] : []),
      { label: t('Your answers'), kind: vscode.QuickPickItemKind.Separator },
      ...this.fields.map((field, value) => ({
        label: plainLabel(field.title, 60),
        description: plainLabel(describe(field, this.answers[field.name]), 1000),
        value,
      })),
    ];
    return runStep(pick, frame, (finish) => {
      pick.onDidAccept(() => {
        const value = pick.selectedItems[0]?.value;
        if (value !== undefined) finish(value);
      });
    });
  }
}

function describe({ control }: Field, value: FieldValue | undefined): string {
  const values = [value ?? []].flat();
  if (values.length === 0) return t('(empty)');
  if (control.kind === 'text') return String(value);
  return values.map((item) => control.choices.find((choice) => choice.value === item)?.title).join(', ');
}
