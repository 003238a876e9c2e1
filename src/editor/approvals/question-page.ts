import * as vscode from 'vscode';
import { isObject, type JsonObject } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import { MASK } from '../../core/base/redactor';
import type { Answer, Question } from '../../core/gate/approver';
import { summarizeArguments } from '../../core/gate/argument-summary';
import { originText } from '../../core/gate/record/wording';
import type { ActionRow } from '../dialogs/deliberate-pick';
import { plainLabel } from '../text';

type Row = ActionRow<Answer['choice'] | 'review' | 'diff'>;

export interface QuestionPage {
  title: string;
  prompt: string;
  placeholder: string;
  rows: Row[];
}

const MOST_PATHS = 3;

/** The first row has the focus when the page appears, so it must never be one that acts. */
export function questionPage(question: Question, edited: boolean): QuestionPage {
  const { kind, server, subject, args, caller, description } = question;
  const { text, shortened } = summarizeArguments(kind === 'sampling' ? readableRequest(args) : args);
  const names = [plainLabel(server, 60), plainLabel(subject, 80)];
  const summary = shortened ? t('Shortened. Review Arguments… shows the whole. {0}', text) : text || t('No arguments.');
  return {
    title: {
      tool: t('Run "{1}" on the server "{0}"?', ...names),
      read: t('Read a resource that the server "{0}" does not list?', ...names),
      sampling: t('Let the server "{0}" use the model "{1}"?', ...names),
    }[kind],
    prompt: plainLabel(summary, 1000),
    placeholder: t('Choose with the arrow keys. Escape denies.'),
    rows: [
      {
        label: `$(${{ tool: 'tools', read: 'file', sampling: 'sparkle' }[kind]}) ${names.join(' / ')}`,
        description: edited ? t('With your edits') : originText(caller.origin),
        detail: description && plainLabel(description),
      },
      ...notes(question),
      { label: '', kind: vscode.QuickPickItemKind.Separator },
      ...choices(question),
    ],
  };
}

function notes({ claims = {}, rule, outsideRoots, holdsSecret, holdsMask, difference }: Question): Row[] {
  const claimed = [
    claims.readOnlyHint && t('read-only'),
    claims.readOnlyHint === false && t('makes changes'),
    claims.destructiveHint && t('destructive'),
    claims.destructiveHint === false && t('not destructive'),
    claims.idempotentHint && t('safe to repeat'),
    claims.openWorldHint && t('reaches outside systems'),
  ].filter(Boolean);
  const rows: Row[] = outsideRoots.slice(0, MOST_PATHS).map(({ argument, path }) => ({
    label: `$(warning) ${t('"{0}" is outside the server\'s roots', plainLabel(argument, 40))}`,
    detail: plainLabel(path),
  }));
  if (outsideRoots.length > MOST_PATHS) {
    rows.push({ label: `$(warning) ${t('Other paths outside the roots: {0}', outsideRoots.length - MOST_PATHS)}` });
  }
  if (difference) {
    const ofTool = difference.before ? t('This tool has changed') : t('This tool is new');
    const label = difference.what === 'launch' ? t("The server's launch has changed") : ofTool;
    rows.push({ label: `$(diff) ${label}`, description: t('Show the difference'), action: 'diff' });
  }
  if (holdsSecret) rows.push({ label: `$(key) ${t('The arguments hold one of your secrets, masked here')}` });
  if (holdsMask) {
    rows.push({ label: `$(warning) ${t('The model wrote {0}, which would be sent in place of a secret', MASK)}` });
  }
  if (rule) rows.push({ label: `$(law) ${t('A rule asks about this call')}`, detail: plainLabel(rule) });
  if (claimed.length > 0) {
    rows.push({ label: `$(info) ${t('The server claims: {0}', claimed.join(', '))}`, description: t('Not checked') });
  }
  return rows;
}

function choices({ caller, allowance, rule, outsideRoots }: Question): Row[] {
  let limit =
    allowance &&
    t('Asks again after {0} requests or {1} tokens', allowance.requests, allowance.tokens.toLocaleString());
  if (outsideRoots.length > 0) limit = t('Paths outside the roots will still ask');
  if (rule) limit = t('The rule will still ask');
  const inChat: Row = { label: t('Allow in This Chat'), description: limit, action: 'chat' };
  return [
    { label: t('Allow Once'), action: 'once' },
    ...(caller.chatId === undefined ? [] : [inChat]),
    { label: t('Always Allow in This Workspace'), description: limit, action: 'always' },
    { label: t('Review Arguments…'), action: 'review' },
    { label: t('Deny'), action: 'deny' },
  ];
}

/** A sampling request with each message as `role: text`, which reads better than its JSON. */
function readableRequest({ messages, systemPrompt, _meta, ...rest }: JsonObject): JsonObject {
  const turns = (messages as JsonObject[]).map(({ role, content }, index) => {
    const blocks = [content].flat().map((block) => (isObject(block) && block.type === 'text' ? block.text : block));
    return [`${String(role)}.${index + 1}`, blocks.length === 1 ? blocks[0] : blocks] as const;
  });
  return { ...(systemPrompt === undefined ? {} : { systemPrompt }), ...Object.fromEntries(turns), ...rest };
}
