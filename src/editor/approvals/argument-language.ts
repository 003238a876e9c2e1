import { findNodeAtLocation, getLocation, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import * as vscode from 'vscode';
import { HostError } from '../../core/base/errors';
import type { JsonObject } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import { type SchemaCheck, snapshotArguments } from '../../core/gate/arguments';
import { exampleAt, outlineAt } from '../../core/gate/schema-outline';
import { plainLabel, tooltip } from '../text';

function parse(text: string): { root: Node | undefined; errors: ParseError[] } {
  const errors: ParseError[] = [];
  return { root: parseTree(text, errors, { allowTrailingComma: true }), errors };
}

export function readArguments(text: string): JsonObject {
  const { root, errors } = parse(text);
  if (!root || errors.length > 0) {
    const line = text.slice(0, errors[0]?.offset).split('\n').length;
    throw new HostError('invalid', t('The arguments are not valid JSON. See line {0}.', line));
  }
  return snapshotArguments(getNodeValue(root));
}

/** The editor's own JSON support reports syntax errors. These come from the check that the gate will make. */
export function diagnose(document: vscode.TextDocument, check: SchemaCheck): vscode.Diagnostic[] {
  const { root, errors } = parse(document.getText());
  if (!root || errors.length > 0) return [];
  return check(getNodeValue(root)).map(({ path, message }) => {
    const child = (node: Node, key: string): Node =>
      findNodeAtLocation(node, [node.type === 'array' ? Number(key) : key]) ?? node;
    const node = path.reduce(child, root);
    return new vscode.Diagnostic(rangeOf(document, node.offset, node.children ? 1 : node.length), message);
  });
}

export function complete(
  document: vscode.TextDocument,
  position: vscode.Position,
  schema: JsonObject,
): vscode.CompletionItem[] {
  const offset = document.offsetAt(position);
  const { path, isAtPropertyKey, previousNode: word } = getLocation(document.getText(), offset);
  const range = word && offset <= word.offset + word.length ? rangeOf(document, word.offset, word.length) : undefined;
  const item = (value: unknown, kind: vscode.CompletionItemKind): vscode.CompletionItem => {
    const json = JSON.stringify(value);
    return { label: plainLabel(json), kind, range, insertText: json, filterText: json };
  };
  if (!isAtPropertyKey) {
    return outlineAt(schema, path).suggestions.map((value) => item(value, vscode.CompletionItemKind.Value));
  }

  const parent = path.slice(0, -1);
  const { root } = parse(document.getText());
  const hasValue = /^\s*:/.test(document.getText().slice(range ? document.offsetAt(range.end) : offset));
  const absent = Object.keys(outlineAt(schema, parent).properties).filter(
    (key) => !root || !findNodeAtLocation(root, [...parent, key]),
  );
  return absent.map((key) => {
    const { type, description } = outlineAt(schema, [...parent, key]);
    const snippet = new vscode.SnippetString().appendText(JSON.stringify(key));
    if (!hasValue) snippet.appendText(': ').appendPlaceholder(JSON.stringify(exampleAt(schema, [...parent, key])));
    const property = item(key, vscode.CompletionItemKind.Property);
    return Object.assign(property, { insertText: snippet, detail: type, documentation: description });
  });
}

export function hover(
  document: vscode.TextDocument,
  position: vscode.Position,
  schema: JsonObject,
): vscode.Hover | undefined {
  const { path, previousNode } = getLocation(document.getText(), document.offsetAt(position));
  const { description } = outlineAt(schema, path);
  return previousNode && description ? new vscode.Hover(tooltip(path.join('.'), [description])) : undefined;
}

function rangeOf(document: vscode.TextDocument, offset: number, length: number): vscode.Range {
  return new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
}
