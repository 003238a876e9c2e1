import * as path from 'node:path';
import { messageOf } from '../../base/errors';
import { compileGlob } from '../../base/glob';
import { fingerprint, isObject } from '../../base/json';
import { t } from '../../base/l10n';
import type { Scope, ServerEntry, SettingsDiagnostic, SettingsSource, Surroundings } from '../../config/types';
import { expand, expandPath, type Place, replaceVariables, withoutSecrets } from '../../config/variables';
import { absolutePaths, isAnchored } from '../paths/resolve';
import { type Certainty, type Condition, condition, equalTo, pathUnder, textLike, type ValueTest } from './conditions';

export type Action = 'allow' | 'ask' | 'deny';

export type ServerNames = Pick<ServerEntry, 'name' | 'key'>;

export interface Rule {
  /** Changes with the rule's text and with where it is written. */
  id: string;
  scope: Scope;
  /** Names the rule to the user. */
  label: string;
  action: Action;
  concerns(server: ServerNames, tool: string): boolean;
  conditions: readonly Condition[];
}

const FIELDS = new Set(['tool', 'action', 'when']);

class Unreadable extends Error {
  constructor(
    readonly place: string[],
    message: string,
  ) {
    super(message);
  }
}

export function readRules(
  sources: readonly SettingsSource[],
  surroundings: Surroundings,
): { rules: Rule[]; diagnostics: SettingsDiagnostic[] } {
  const diagnostics: SettingsDiagnostic[] = [];
  const rules = sources.flatMap((source) => {
    const report = (place: (string | number)[], message: string): void => {
      diagnostics.push({ source, path: place, severity: 'error', message });
    };
    const { value } = source;
    if (value === undefined || value === null) return [];
    if (!Array.isArray(value)) {
      report([], t('"mcpHost.approvals" must be a list of rules. Until it is, every call asks.'));
      return [safeReading(value, undefined, source)];
    }
    return value.flatMap((written: unknown, index) => {
      try {
        return [readRule(written, source, surroundings)];
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        const ignored = isObject(written) && written.action === 'allow';
        const effect = ignored
          ? t('Until it is fixed, this rule allows nothing.')
          : t('Until it is fixed, this rule holds back every call that it may mean.');
        report([index, ...error.place], `${error.message} ${effect}`);
        return ignored ? [] : [safeReading(written, isObject(written) ? written.tool : undefined, source)];
      }
    });
  });
  return { rules, diagnostics };
}

function readRule(written: unknown, source: SettingsSource, surroundings: Surroundings): Rule {
  if (!isObject(written)) throw new Unreadable([], t('A rule is an object with "tool" and "action".'));
  const stranger = Object.keys(written).find((key) => !FIELDS.has(key));
  if (stranger !== undefined) {
    throw new Unreadable([stranger], t('A rule has "tool", "action" and "when", but no "{0}".', stranger));
  }
  const { tool, action, when = {} } = written;
  if (action !== 'allow' && action !== 'ask' && action !== 'deny') {
    throw new Unreadable(['action'], t('"action" must be "allow", "ask" or "deny".'));
  }
  const certainty = action === 'allow' ? 'sure' : 'suspect';
  const concerns = readToolPattern(tool, certainty);
  if (!concerns) throw new Unreadable(['tool'], t('"tool" must be a server and a tool, such as "files/read_*".'));
  if (!isObject(when)) throw new Unreadable(['when'], t('"when" must map argument names to patterns.'));
  const folder = source.folder ?? surroundings.folders[0];
  const place = { surroundings, folder, base: folder?.path ?? surroundings.home };
  const conditions = Object.entries(when).map(([argument, expected]) =>
    readCondition(argument, expected, certainty, place),
  );
  const text = `${action} ${String(tool)}${conditions.length > 0 ? ` when ${JSON.stringify(when)}` : ''}`;
  return { ...identify(written, text, source), action, concerns, conditions };
}

function readCondition(argument: string, expected: unknown, certainty: Certainty, place: Place): Condition {
  let message = t('The condition on "{0}" must be a glob, a number, true, false, null, or a list of these.', argument);
  try {
    const tests = [expected].flat().map((each) => readValueTest(each, certainty, place));
    if (tests.length > 0 && tests.every((test) => test !== undefined)) return condition(argument, tests, certainty);
  } catch (error) {
    message = messageOf(error);
  }
  throw new Unreadable(['when', argument], message);
}

/** Dropping a broken `deny` would let through what it was written to stop, so it holds for all that it may mean. */
function safeReading(written: unknown, tool: unknown, source: SettingsSource): Rule {
  const concerns = readToolPattern(tool, 'suspect');
  return {
    ...identify(written, t('unreadable: {0}', JSON.stringify(written)), source),
    action: concerns && isObject(written) && written.action === 'deny' ? 'deny' : 'ask',
    concerns: concerns ?? (() => true),
    conditions: [],
  };
}

function identify(written: unknown, text: string, source: SettingsSource): Pick<Rule, 'id' | 'scope' | 'label'> {
  const { scope, folder } = source;
  const where = {
    user: t('user settings'),
    workspace: t('workspace settings'),
    folder: t('settings of the folder {0}', folder?.name ?? ''),
  };
  return { id: fingerprint([scope, folder?.path, written]), scope, label: `${text} (${where[scope]})` };
}

/** A server's name has no slash, though a tool's may. */
function readToolPattern(pattern: unknown, certainty: Certainty): Rule['concerns'] | undefined {
  if (typeof pattern !== 'string') return undefined;
  if (pattern === '*' || pattern === '**') return () => true;
  const [, server, tool] = /^\s*([^/]+?)\s*\/\s*(\S.*?)\s*$/s.exec(pattern) ?? [];
  if (!server || !tool) return undefined;
  return wellFormed(() => {
    const options = { crossSlashes: true, ignoreCase: certainty === 'suspect' };
    const [serverGlob, toolGlob] = [compileGlob(server, options), compileGlob(tool, options)];
    // When two folders define one name, the later server is renamed. What held it back still does.
    return ({ name, key }, toolName) =>
      (serverGlob(name) || (certainty === 'suspect' && serverGlob(key))) && toolGlob(toolName);
  });
}

function readValueTest(expected: unknown, certainty: Certainty, place: Place): ValueTest | undefined {
  if (expected === null || typeof expected === 'number' || typeof expected === 'boolean') {
    return equalTo(expected, certainty);
  }
  if (typeof expected !== 'string') return undefined;
  const substitutes = withoutSecrets('when');
  // The part before the first wildcard may be a real folder, whose own links and odd characters must not matter.
  const outline = replaceVariables(expected, (_inside, typed) => '_'.repeat(typed.length)).replaceAll(path.sep, '/');
  const wildcard = outline.search(/[*?[{]/);
  const divide = wildcard < 0 ? outline.length : outline.lastIndexOf('/', wildcard) + 1;
  const start = expandPath(expected.slice(0, divide), place, substitutes);
  const rest = expand(expected.slice(divide), place, substitutes);
  if (!isAnchored(start)) return wellFormed(() => textLike(start + rest, certainty));
  const [folder = start] = absolutePaths(start, place.surroundings.home, []);
  return wellFormed(() => pathUnder(path.resolve(folder), rest.replaceAll(path.sep, '/'), certainty));
}

function wellFormed<T>(compile: () => T): T | undefined {
  try {
    return compile();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
