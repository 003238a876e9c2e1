import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { expect, ROOT, test, useEditor } from '../editor/harness/index.mjs';

const { pythonEnvironment } = createRequire(import.meta.url)('./python.ts');

const EXAMPLE = join(ROOT, 'examples/review');
const DOCUMENTS = JSON.parse(readFileSync(join(EXAMPLE, 'documents.json'), 'utf8'));
const [REQUIREMENT, OFF_LIMITS] = DOCUMENTS;
const PROPOSED = `${'The columns and the file name are clear. '.repeat(30)}\nThe last line matters.`;
const EDITED = 'It says nothing about a failed export.\n导出失败时怎么办?';
const SAVE = { document_id: 'D-01', expected_version: 3, review_text: PROPOSED, request_id: 'review-1' };

// The example as it ships, settings included, with the cached environment as its `.venv`.
const editor = useEditor((root) => {
  const folder = join(root, 'review');
  cpSync(EXAMPLE, folder, { recursive: true, filter: (path) => !/^(\.venv|drafts\.sqlite)/.test(basename(path)) });
  symlinkSync(dirname(pythonEnvironment('-r', join(EXAMPLE, 'requirements-dev.txt'))), join(folder, '.venv'));
  return { folders: { review: {} } };
});

const activity = () => editor.view('Activity').locator('.monaco-list-row');
const openText = async () => (await editor.activeDocument())?.text;
const lastResult = () => editor.model.requests.at(-1).results.at(-1);
const draftIn = (text) => JSON.parse(text.match(/\{.*?\}/s)[0]);
let draft;

async function allow(tool) {
  await expect(editor.choice(`review / ${tool}`)).toBeVisible();
  await editor.pick('Allow Once');
}

/** The model makes these calls, one a round, and the user allows each. Gives the answer. */
async function converse(text, ...calls) {
  editor.model.script(...calls, 'Finished.');
  await editor.send(`@mcp ${text}`);
  for (const [index, { tool }] of calls.entries()) {
    await expect.poll(() => editor.model.requests.length).toBe(index + 1);
    await allow(tool);
  }
  await expect(await editor.answered()).toContainText('Finished.');
  return editor.answer;
}

function storedRequests() {
  const script =
    'import sqlite3; print(*[r[0] for r in sqlite3.connect("drafts.sqlite").execute("SELECT request_id FROM drafts_v1")])';
  const cwd = editor.folders[0];
  return execFileSync(join(cwd, '.venv/bin/python'), ['-c', script], { cwd, encoding: 'utf8' }).trim();
}

test('the workspace starts its server after consent', async () => {
  await editor.notification('review').getByRole('button', { name: 'Start Servers' }).click();
  await editor.untilState('review', 'running');
  await editor.showViews();
  await editor.newChat();
});

test('1. listing P-01 gives only D-01, and reading it gives the whole of version 3', async () => {
  const answer = await converse(
    'read the documents of P-01',
    { tool: 'list_documents', input: { project_id: 'P-01' } },
    { tool: 'read_document', input: { document_id: 'D-01' } },
  );
  const [listing, document] = editor.model.requests.at(-1).results;
  expect(listing.match(/D-\d+/g)).toEqual(['D-01']);
  expect(draftIn(document)).toEqual({ ...REQUIREMENT, version: 3 });
  await expect(answer).toContainText(/review\/list_documents\s·\sDone.*review\/read_document\s·\sDone/s);
  await expect(activity().filter({ hasText: /read_document.*Done/ })).toHaveAttribute('data-index', '0');
  await expect(activity().filter({ hasText: /list_documents.*Done/ })).toHaveAttribute('data-index', '1');
  await editor.shot('review-read');
});

test('2. D-99 is refused, D-404 is not found, and no text leaks', async () => {
  const answer = await converse(
    'read D-99 and D-404',
    { tool: 'read_document', input: { document_id: 'D-99' } },
    { tool: 'read_document', input: { document_id: 'D-404' } },
  );
  await expect(answer).toContainText(/Failed.*FORBIDDEN.*D-99.*Failed.*NOT_FOUND.*D-404/s);
  const { results, text } = editor.model.requests.at(-1);
  expect(results.slice(-2)).toEqual([expect.stringContaining('FORBIDDEN'), expect.stringContaining('NOT_FOUND')]);
  for (const secret of [OFF_LIMITS.title, OFF_LIMITS.text]) {
    expect(text).not.toContain(secret);
    await expect(answer).not.toContainText(secret);
  }
});

test('3. the user sees the whole draft and edits it, and the edited text is saved', async () => {
  editor.model.script(
    { tool: 'save_review_draft', input: SAVE },
    ({ results }) => ({ tool: 'read_review_draft', input: { draft_id: results.at(-1).match(/R-\w+/)[0] } }),
    'Finished.',
  );
  await editor.send('@mcp save your review');
  await expect(editor.quickInput).toContainText(/document_id\W+D-01/);
  await expect(editor.quickInput).toContainText(/expected_version\W+3/);
  await editor.shot('review-save');
  await editor.pick('Review Arguments…');
  await expect.poll(openText).toContain('The last line matters.');
  expect(JSON.parse(await openText())).toEqual(SAVE);
  await editor.shot('review-arguments');

  await editor.run(
    ({ vscode }, { from, to }) => {
      const { document } = vscode.window.activeTextEditor;
      const start = document.getText().indexOf(from);
      const range = new vscode.Range(document.positionAt(start), document.positionAt(start + from.length));
      return vscode.window.activeTextEditor.edit((edit) => edit.replace(range, to));
    },
    { from: JSON.stringify(PROPOSED), to: JSON.stringify(EDITED) },
  );
  await editor.page.locator('.codelens-decoration').getByText('Continue with These Arguments').click();
  await expect(editor.quickInput).toContainText('It says nothing about a failed export.');
  await editor.pick('Allow Once');
  await allow('read_review_draft');
  await expect(await editor.answered()).toContainText('with your edits');
  draft = draftIn(lastResult());
  expect(draft).toMatchObject({ document_id: 'D-01', document_version: 3, review_text: EDITED });
});

test('4. once the file is at version 4, saving against 3 fails and leaves no draft', async () => {
  writeFileSync(
    join(editor.folders[0], 'documents.json'),
    JSON.stringify([{ ...REQUIREMENT, version: 4 }, OFF_LIMITS]),
  );
  const answer = await converse('save another', {
    tool: 'save_review_draft',
    input: { ...SAVE, request_id: 'review-2' },
  });
  await expect(answer).toContainText(/save_review_draft\s·\sFailed.*VERSION_CONFLICT/s);
  expect(lastResult()).toContain('VERSION_CONFLICT');
  expect(storedRequests()).toBe('review-1');
  await editor.shot('review-conflict');
});

test('5. running the save again gives the same draft, and other text under its id is refused', async () => {
  const saved = activity().filter({ hasText: /save_review_draft.*Done/ });
  await saved.hover();
  await saved.getByRole('button', { name: 'Run Again' }).click();
  await allow('save_review_draft');
  await expect.poll(openText).toContain('Run again');
  expect(await openText()).toContain(`"draft_id": "${draft.draft_id}"`);

  const answer = await converse('save other text', {
    tool: 'save_review_draft',
    input: { ...SAVE, review_text: 'Other' },
  });
  await expect(answer).toContainText(/Failed.*REQUEST_ID_REUSED/s);
  expect(storedRequests()).toBe('review-1');
});

test('6. the draft outlives a restart, and the exported record holds the whole chain', async () => {
  await editor.rowAction('Servers', 'review', 'Stop Server');
  await editor.untilState('review', 'stopped');
  await editor.rowAction('Servers', 'review', 'Start Server');
  await editor.untilState('review', 'running');
  await converse('read the draft', { tool: 'read_review_draft', input: { draft_id: draft.draft_id } });
  expect(draftIn(lastResult())).toEqual(draft);

  const file = join(editor.home, 'mcp-activity.json');
  await editor.command('mcpHost.exportRecord');
  await editor.pick('JSON');
  await expect(editor.quickInput.locator('.quick-input-box input')).toHaveValue(file);
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await expect(editor.notification('The activity was exported')).toBeVisible();
  const exported = readFileSync(file, 'utf8');
  const { entries } = JSON.parse(exported);
  expect(entries.map(({ origin, subject, status }) => `${origin} ${subject} ${status}`)).toEqual([
    'chat list_documents done',
    'chat read_document done',
    'chat read_document toolError',
    'chat read_document toolError',
    'chat save_review_draft done',
    'chat read_review_draft done',
    'chat save_review_draft toolError',
    'again save_review_draft done',
    'chat save_review_draft toolError',
    'chat read_review_draft done',
  ]);
  expect(entries[4]).toMatchObject({ proposed: SAVE, args: { review_text: EDITED }, decision: { by: 'user' } });
  for (const index of [4, 5, 7, 9]) expect(entries[index].result.structuredContent).toEqual(draft);
  expect(exported).not.toContain(OFF_LIMITS.text);
});

test("the example's prompt and resource work too", async () => {
  editor.model.script('Finished.');
  await editor.ask('@mcp /review_document D-01');
  expect(editor.model.requests[0].text).toContain('for D-01 at version 4');
  await editor.row('Resources', 'D-01').click();
  await expect.poll(openText).toContain(`D-01, version 4\n\n${REQUIREMENT.text}`);
});
