import * as vscode from 'vscode';
import { t } from '../../core/base/l10n';
import type { Answers, Choice, Control, Field, FieldValue } from '../../core/requests/types';
import { plainLabel } from '../text';
import { runStep, type Frame, type StepResult } from './step';

type Answer = FieldValue | undefined;
type TextControl = Extract<Control, { kind: 'text' }>;

interface Item<Value = Answer> extends vscode.QuickPickItem {
  value: Value;
}

const COMPLETION_PAUSE_MS = 80;

/** Asks for one field with the control that fits it. `answers` holds every field's value so far. */
export function askField(field: Field, answers: Answers, frame: Frame): Promise<StepResult<Answer>> {
  const { control } = field;
  const current = answers[field.name];
  if (control.kind === 'one') return askOne(field, control.choices, current, frame);
  if (control.kind === 'many') return askMany(field, control.choices, current, frame);
  return control.complete
    ? askWithCompletions(field, control, answers, frame)
    : askText(field, control, current, frame);
}

function promptOf({ title, required, description }: Field): string {
  const name = required ? plainLabel(title) : t('{0} (optional)', plainLabel(title));
  return description ? `${name}: ${plainLabel(description, 600)}` : name;
}

function createPick<Value>(field: Field): vscode.QuickPick<Item<Value>> {
  const pick = vscode.window.createQuickPick<Item<Value>>();
  pick.prompt = promptOf(field);
  pick.placeholder = field.hint ?? plainLabel(field.title);
  return pick;
}

function itemOf<Value>({ value, title }: Choice<Value>): Item<Value> {
  return { label: plainLabel(title), value };
}

function askText(field: Field, control: TextControl, current: Answer, frame: Frame): Promise<StepResult<Answer>> {
  const input = vscode.window.createInputBox();
  input.prompt = promptOf(field);
  input.placeholder = field.hint ?? plainLabel(field.title);
  input.value = String(current ?? '');
  const typed = (): Answer => (input.value === '' ? undefined : control.read(input.value));
  return runStep(input, frame, (finish) => {
    // Half an address is not yet a mistake, so the check starts with the first Enter.
    input.onDidChangeValue(() => {
      if (input.validationMessage) input.validationMessage = field.problemWith(typed());
    });
    input.onDidAccept(() => {
      input.validationMessage = field.problemWith(typed());
      if (!input.validationMessage) finish(typed());
    });
  });
}

async function askWithCompletions(
  field: Field,
  control: TextControl,
  answers: Answers,
  frame: Frame,
): Promise<StepResult<Answer>> {
  const { [field.name]: current, ...others } = answers;
  const pick = createPick<string | undefined>(field);
  let lookup = new AbortController();
  let pause: NodeJS.Timeout | undefined;

  // The first row stands for whatever is in the box at Enter, so a list that lags behind the typing does no harm.
  const render = (suggestions: string[] = []): void => {
    const empty = field.required ? t('Type a value, or choose one') : t('Leave empty');
    pick.items = [
      { label: pick.value ? plainLabel(pick.value) : empty, value: undefined, alwaysShow: true },
      ...suggestions
        .filter((value) => value !== pick.value)
        .map((value) => ({ label: plainLabel(value), value, alwaysShow: true })),
    ];
  };
  const stopLookup = (): void => {
    clearTimeout(pause);
    lookup.abort();
  };
  const suggest = async (): Promise<void> => {
    const { signal } = (lookup = new AbortController());
    pick.busy = true;
    // Suggestions are a convenience: without them the value can still be typed.
    const found = await control.complete?.(pick.value, others, signal).catch(() => []);
    if (signal.aborted) return;
    pick.busy = false;
    render([...new Set(found)]);
  };

  pick.value = String(current ?? '');
  render();
  try {
    return await runStep<Answer>(pick, frame, (finish) => {
      void suggest();
      pick.onDidChangeValue(() => {
        stopLookup();
        // Old suggestions go at once, or a quick Enter could land on one.
        render();
        pause = setTimeout(() => void suggest(), COMPLETION_PAUSE_MS);
      });
      pick.onDidAccept(() => {
        const text = pick.selectedItems[0]?.value ?? pick.value;
        const value = text === '' ? undefined : control.read(text);
        const problem = field.problemWith(value);
        if (problem) pick.prompt = `${promptOf(field)} — ${problem}`;
        else finish(value);
      });
    });
  } finally {
    stopLookup();
  }
}

function askOne(
  field: Field,
  choices: Choice<string | boolean>[],
  current: Answer,
  frame: Frame,
): Promise<StepResult<Answer>> {
  const pick = createPick<Answer>(field);
  const skip = field.required ? [] : [{ label: `$(circle-slash) ${t('Leave empty')}`, value: undefined }];
  pick.items = [...choices.map(itemOf), ...skip];
  const active = pick.items.find((item) => item.value === current);
  if (active) pick.activeItems = [active];
  return runStep(pick, frame, (finish) => {
    pick.onDidAccept(() => {
      const [chosen] = pick.selectedItems;
      if (chosen) finish(chosen.value);
    });
  });
}

function askMany(field: Field, choices: Choice<string>[], current: Answer, frame: Frame): Promise<StepResult<Answer>> {
  const pick = createPick<string>(field);
  pick.canSelectMany = true;
  pick.items = choices.map(itemOf);
  pick.selectedItems = pick.items.filter((item) => Array.isArray(current) && current.includes(item.value));
  return runStep(pick, frame, (finish) => {
    pick.onDidAccept(() => {
      const ticked = pick.selectedItems.map((item) => item.value);
      // Clearing a default must reach the server as "none", or it would apply the default again.
      const saysNone = field.required || (field.initial !== undefined && !field.problemWith([]));
      const value = ticked.length > 0 || saysNone ? ticked : undefined;
      const problem = field.problemWith(value);
      if (problem) pick.prompt = `${promptOf(field)} — ${problem}`;
      else finish(value);
    });
  });
}
