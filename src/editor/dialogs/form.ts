import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { Answers, Field, FieldValue } from '../../core/requests/types';
import { plainLabel } from '../text';
import { askField } from './field-steps';
import { runStep, type Frame, type StepResult } from './step';

export interface FormOptions {
  title: string;
  /** The server that asked. Back on the first field then leaves the form, and several fields end in a last look. */
  asker?: string;
  signal?: AbortSignal;
}

/** A page for each field. Answers outlive Back, even out of the form. */
export class Form {
  private readonly answers: Answers = Object.create(null) as Answers;

  constructor(
    private readonly fields: readonly Field[],
    private readonly options: FormOptions,
  ) {
    for (const field of fields) this.keep(field, field.initial);
  }

  async run(): Promise<StepResult<Answers> | 'declined'> {
    const { title, asker, signal } = this.options;
    const total = this.fields.length;
    let index = 0;
    let correcting = false;
    while (index >= 0) {
      const field = this.fields[index];
      if (field) {
        const canGoBack = index > 0 || correcting || asker !== undefined;
        const position = { step: index + 1, total };
        const result = await askField(field, this.answers, { title, position, canGoBack, signal });
        if (result === 'dismissed') return result;
        if (result !== 'back') this.keep(field, result.value);
        index = correcting ? total : index + (result === 'back' ? -1 : 1);
        continue;
      }
      if (asker === undefined || total < 2) return { value: { ...this.answers } };
      const result = await this.lastLook(asker, { title, canGoBack: true, signal });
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
  private lastLook(asker: string, frame: Frame): Promise<StepResult<'submit' | 'decline' | number>> {
    const pick = vscode.window.createQuickPick<vscode.QuickPickItem & { value?: 'submit' | 'decline' | number }>();
    pick.prompt = t('These answers go to "{0}".', asker);
    pick.placeholder = t('Choose an answer to change it');
    pick.items = [
      { label: `$(check) ${t('Send')}`, value: 'submit' },
      { label: `$(close) ${t('Decline')}`, value: 'decline' },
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
