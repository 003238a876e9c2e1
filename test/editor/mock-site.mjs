import { expect } from './harness/index.mjs';

/** A reserved name that the test's browser answers by itself. code-server would rewrite a loopback address. */
export const SITE = 'https://pages.invalid';

/** Gives the list to which each address opened on `SITE` is added. */
export async function mockSite(editor) {
  const visits = [];
  await editor.page.context().route(`${SITE}/**`, (route) => {
    if (route.request().isNavigationRequest()) visits.push(route.request().url());
    return route.fulfill({ contentType: 'text/plain', body: 'A page.' });
  });
  return visits;
}

/** Consents in our dialog, then in the editor's own, and closes the page once it has loaded. */
export async function openInBrowser(editor) {
  const opened = editor.page.context().waitForEvent('page');
  await editor.pick('Open in Browser');
  await editor.page.getByRole('dialog').getByRole('button', { name: 'Open', exact: true }).click();
  const page = await opened;
  await expect(page.getByText('A page.')).toBeVisible();
  await page.close();
}
