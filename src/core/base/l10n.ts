// The core cannot reach `vscode.l10n`, so the extension hands the editor's bundle to this library.
export { config as configureTranslations, t } from '@vscode/l10n';
