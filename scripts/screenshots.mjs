// Takes the pictures of the README and the walkthrough from the packaged extension.
import { installTestEditor } from '../test/editor/harness/install.mjs';
import { buildVsix } from './vsix.mjs';

await buildVsix();
installTestEditor();
const { launchEditor } = await import('../test/editor/harness/index.mjs');
const editor = await launchEditor(() => ({
  folders: { tour: {} },
  scale: 1.5,
  settings: {
    'editor.minimap.enabled': false,
    'editor.padding.top': 220,
    'chat.implicitContext.enabled': { panel: 'never' },
  },
}));
const { page } = editor;

async function walkthroughPicture(name, part, height) {
  await page.mouse.move(700, 600);
  const box = await part.boundingBox();
  const clip = { ...box, height: height ?? box.height };
  await editor.inEachTheme((theme) => page.screenshot({ path: `media/walkthrough/${name}-${theme}.png`, clip }));
}

try {
  await editor.command('mcpHost.startTour');
  await editor.untilState('tour', 'running');
  await editor.expand('Servers', 'tour');
  await editor.row('Resources', 'handbook').click();
  await page.locator('.view-lines').getByText('Travel').first().waitFor();
  await editor.row('Resources', 'handbook').getByRole('checkbox').click();
  await editor.view('Resources').getByText('1 ticked').waitFor();
  await walkthroughPicture('resources', editor.view('Resources'), 100);
  await walkthroughPicture('servers', editor.view('Servers'), 182);

  await editor.command('mcpHost.addModel');
  await editor.choice('Ollama').waitFor();
  await walkthroughPicture('model', editor.quickInput);
  await page.keyboard.press('Escape');

  editor.model.script(
    [
      'The handbook allows 180 euros a night, so two nights cost 360. Three days of meals cost 180.',
      { tool: 'add', input: { a: 360, b: 180 } },
    ],
    ['That makes 540 euros. Now the train.', { tool: 'add', input: { a: 540, b: 95 } }],
  );
  await editor.newChat();
  await editor.send('@mcp /plan_trip city=Paris days=3');
  await editor.pick('Allow Once');
  await editor.quickInput.getByText('540').waitFor();
  await editor.answer.getByText('Now the train.').waitFor();
  await walkthroughPicture('confirm', editor.quickInput);
  await page.screenshot({ path: 'docs/images/overview.png' });
} finally {
  await editor.close();
}
