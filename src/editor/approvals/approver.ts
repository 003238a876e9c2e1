import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { canonicalJson } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import type { Queue } from '../../core/base/queue';
import type { Answer, Approver, Question } from '../../core/gate/approver';
import { showError } from '../commands/register';
import { deliberatePick } from '../dialogs/deliberate-pick';
import type { Reports } from '../files/reports';
import { readArguments } from './argument-language';
import { ArgumentsEditor } from './arguments-editor';
import { showDifference, untilDifferenceIsLeft } from './difference';
import { questionPage } from './question-page';

/** The second half of a double click must not land on the next question. */
const PAUSE_BETWEEN_QUESTIONS_MS = 350;

export class QuickPickApprover implements Approver, vscode.Disposable {
  readonly argumentsEditor = new ArgumentsEditor();
  private pause: Promise<void> = Promise.resolve();

  constructor(private readonly ports: { dialogs: Queue; reports: Reports }) {}

  approve(question: Question, signal: AbortSignal): Promise<Answer> {
    return this.ports.dialogs.run(async () => {
      await this.pause;
      try {
        return await this.converse(question, signal);
      } finally {
        this.pause = delay(PAUSE_BETWEEN_QUESTIONS_MS);
      }
    }, signal);
  }

  dispose(): void {
    this.argumentsEditor.dispose();
  }

  private async converse(original: Question, signal: AbortSignal): Promise<Answer> {
    for (let question = original; ;) {
      const edited = question !== original && canonicalJson(question.args) !== canonicalJson(original.args);
      const action = (await deliberatePick({ ...questionPage(question, edited), signal })) ?? 'deny';
      if (action === 'review') question = await this.review(question, signal);
      else if (action === 'diff') await this.showDifference(question, signal);
      else return { choice: action, args: edited ? question.args : undefined };
    }
  }

  /** Submitting and closing both lead back to the question, which then shows what would be sent. */
  private async review(question: Question, signal: AbortSignal): Promise<Question> {
    const submitted = new AbortController();
    let revised: Question | undefined;
    const { closed } = await this.argumentsEditor.open({
      name: `${question.server} ${question.subject}`,
      text: `${JSON.stringify(question.args, null, 2)}\n`,
      schema: question.schema,
      action: t('Continue with These Arguments'),
      submit(args) {
        revised = question.revise(args);
        submitted.abort();
      },
      signal: AbortSignal.any([signal, submitted.signal]),
    });
    vscode.window.setStatusBarMessage(`$(shield) ${t('A call is waiting for you to review its arguments')}`, closed);
    const saved = await closed;
    try {
      return revised ?? (signal.aborted ? question : question.revise(readArguments(saved)));
    } catch (error) {
      showError(error);
      return question;
    }
  }

  private async showDifference({ server, subject, difference }: Question, signal: AbortSignal): Promise<void> {
    if (!difference) return;
    await showDifference(this.ports.reports, `${server} / ${subject}`, difference);
    difference.markReviewed();
    // The quick-pick would cover the lines that changed.
    await untilDifferenceIsLeft(signal);
  }
}
