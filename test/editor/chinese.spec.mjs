import { expect, test, useEditor } from './harness/index.mjs';
import { usesDesktop } from './harness/install.mjs';

test.skip(usesDesktop(), 'Desktop VS Code needs a language pack.');
const editor = useEditor(() => ({ locale: 'zh-cn' }));

test('the manifest, the views, the gate and the core speak Chinese', async () => {
  await editor.showViews();
  await editor.view('服务器').getByRole('button', { name: '开始导览' }).click();
  await expect(editor.row('服务器', 'tour')).toContainText('运行中');
  editor.model.script({ tool: 'add', input: { a: 17, b: 25 } });
  await editor.newChat();
  await editor.send('@mcp /plan_trip city=巴黎 days=3');
  await expect(editor.choice('允许一次')).toBeVisible();
  await editor.shot('chinese');
  await editor.pick('拒绝');
  await expect(await editor.answered()).toContainText('已被用户拒绝');
});
