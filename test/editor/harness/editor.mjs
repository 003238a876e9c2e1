import { join } from 'node:path';
import { expect } from '@playwright/test';

const THEMES = { light: ['Light Modern', '.vs'], dark: ['Dark Modern', '.vs-dark'] };

/** What a person can do in the window, and `run` for what another extension can. */
export class Editor {
  #callDriver;
  #driverConnected;

  constructor(page, callDriver, driverConnected) {
    this.page = page;
    this.#callDriver = callDriver;
    this.#driverConnected = driverConnected;
    page.setDefaultTimeout(process.env.CI ? 30_000 : 15_000);
  }

  /** Runs `action({ vscode, api, require, memory }, argument)` in the extension host. It cannot close over anything. */
  run(action, argument) {
    return this.#callDriver('run', String(action), argument);
  }

  /** Starts a command and does not wait for it, because it may be waiting for a dialog. */
  command(id, ...args) {
    return this.run(({ vscode }, all) => void vscode.commands.executeCommand(...all), [id, ...args]);
  }

  setSetting(key, value, scope = 'Global') {
    return this.run(
      ({ vscode }, given) =>
        vscode.workspace.getConfiguration().update(given.key, given.value, vscode.ConfigurationTarget[given.scope]),
      { key, value, scope },
    );
  }

  async untilState(server, state) {
    const read = () => this.run(({ api }, name) => api.servers().find((each) => each.name === name), server);
    await expect.poll(read).toMatchObject({ state });
  }

  /** `run` activates the extension, so a pause lets the editor do that in its own time. */
  async reload(pauseMs = 0) {
    const connected = this.#driverConnected();
    await this.command('workbench.action.reloadWindow');
    await connected;
    await this.page.waitForTimeout(pauseMs);
    await this.run(() => {});
  }

  get quickInput() {
    return this.page.locator('.quick-input-widget:visible');
  }

  choice(label) {
    return this.quickInput
      .locator('.monaco-list-row', { has: this.page.locator('.label-name', { hasText: label }) })
      .first();
  }

  pick(label) {
    return this.choice(label).click();
  }

  /** Replaces the text of the quick input. */
  type(text) {
    return this.quickInput.locator('.quick-input-box input').fill(text);
  }

  notification(text) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  showViews() {
    return this.run(({ vscode }) => vscode.commands.executeCommand('workbench.view.extension.mcpHost'));
  }

  view(title) {
    return this.page.locator('.sidebar .pane', { has: this.page.locator('.pane-header h3', { hasText: title }) });
  }

  row(view, label) {
    const name = this.page.locator('.label-name').getByText(label, { exact: true });
    return this.view(view).locator('.monaco-list-row', { has: name }).first();
  }

  async expand(view, ...labels) {
    for (const label of labels) {
      const row = this.row(view, label);
      await expect(row).toHaveAttribute('aria-expanded');
      if ((await row.getAttribute('aria-expanded')) === 'false') await row.locator('.monaco-tl-twistie').click();
    }
  }

  async rowAction(view, label, action) {
    await this.row(view, label).hover();
    await this.row(view, label).getByRole('button', { name: action }).click();
  }

  async rowMenu(view, label, action) {
    const item = this.page.getByRole('menuitem', { name: action });
    // A view that is still opening takes the focus, which closes a menu. A person would open it again.
    await expect(async () => {
      await this.page.keyboard.press('Escape');
      await this.row(view, label).click({ button: 'right' });
      await item.hover({ timeout: 2000 });
    }).toPass({ timeout: 30_000 });
    // A menu ignores clicks for a moment after it opens.
    await this.page.keyboard.press('Enter');
  }

  activeDocument() {
    return this.run(({ vscode }) => {
      const document = vscode.window.activeTextEditor?.document;
      return document && { scheme: document.uri.scheme, language: document.languageId, text: document.getText() };
    });
  }

  get chatInput() {
    return this.page.locator('.interactive-input-part .chat-editor-container .monaco-editor').first();
  }

  /** The newest answer. */
  get answer() {
    return this.page.locator('.interactive-response.chat-most-recent-response');
  }

  async newChat() {
    await this.run(({ vscode }) => vscode.commands.executeCommand('mcpHost.openChat'));
    await expect(this.chatInput).toContainText('@mcp');
    await expect(this.page.locator('.interactive-response')).toHaveCount(0);
  }

  async typeInChat(text) {
    await this.chatInput.click();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('Delete');
    await this.page.keyboard.insertText(text);
  }

  /** Sends a message in the open chat, and waits until its answer has begun. */
  async send(text) {
    const newest = () =>
      this.page.locator('.monaco-list-row', { has: this.answer }).evaluateAll((rows) => rows[0]?.dataset.index);
    const before = await newest();
    await this.typeInChat(text);
    await this.page.locator('.interactive-input-part').getByRole('button', { name: /^Send/ }).first().click();
    await expect.poll(async () => ![before, undefined].includes(await newest())).toBe(true);
  }

  async answered() {
    await expect(this.answer).not.toHaveClass(/chat-response-loading/);
    return this.answer;
  }

  async ask(text) {
    await this.send(text);
    return this.answered();
  }

  async inEachTheme(action) {
    for (const [kind, [theme, selector]] of Object.entries(THEMES)) {
      await this.setSetting('workbench.colorTheme', theme);
      await this.page.locator(`.monaco-workbench${selector}`).waitFor();
      await action(kind);
    }
  }

  /** With `MCP_HOST_SHOTS` set to a folder, saves the window there in a light and a dark theme. */
  async shot(name) {
    const folder = process.env.MCP_HOST_SHOTS;
    if (folder) await this.inEachTheme((kind) => this.page.screenshot({ path: join(folder, `${name}-${kind}.png`) }));
  }
}
