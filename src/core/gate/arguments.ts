import { unescape } from 'node:querystring';
import { createContext, Script } from 'node:vm';
import type { OutputUnit, Schema } from '@cfworker/json-schema';
import { HostError, messageOf } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { shorten } from '../base/text';

const MOST_PROBLEMS = 8;
const TIME_LIMIT_MS = 500;

export interface SchemaProblem {
  /** Keys and indexes, from the top of the value. */
  path: string[];
  message: string;
}

/** Empty when the value fits. */
export type SchemaCheck = (value: unknown) => SchemaProblem[];

/**
 * A schema that cannot be evaluated refuses nothing, because the server has the last word on its own input.
 * `format` is an annotation unless `formats` is set.
 */
export async function compileSchema(schema: object, { formats = false } = {}): Promise<SchemaCheck> {
  const { Validator } = await import('@cfworker/json-schema');
  const text = JSON.stringify(schema);
  // Servers often leave `$schema` out. Only draft-04 spells a keyword in a way that later drafts would misread.
  const draft = /"exclusiveM(in|ax)imum":(true|false)/.test(text) ? '4' : undefined;
  const run = /"(pattern|patternProperties|\$ref|uniqueItems)":/.test(text) ? timeLimited() : undefined;
  let validator: InstanceType<typeof Validator> | undefined;
  const validate = (value: unknown): OutputUnit[] => {
    // The library writes into the schema that it is given, so it gets a copy.
    validator ??= new Validator(JSON.parse(text) as Schema, { draft, shortCircuit: false, formatAssertions: formats });
    return validator.validate(value).errors;
  };
  return (value) => {
    try {
      const errors = run ? run(() => validate(value)) : validate(value);
      return errors.some(expectsUnknownType) ? [] : problemsOf(errors);
    } catch {
      return [];
    }
  };
}

/** A private copy, as it would go on the wire, so that the caller cannot change it after it has been shown. */
export function snapshotArguments(args: unknown): JsonObject {
  let copy: unknown;
  try {
    copy = JSON.parse(JSON.stringify(args ?? {}));
  } catch (error) {
    throw new HostError('invalid', t('The arguments are not JSON: {0}', messageOf(error)));
  }
  if (!isObject(copy)) throw new HostError('invalid', t('The arguments must be a JSON object.'));
  return copy;
}

export function requireFit(check: SchemaCheck, args: JsonObject): void {
  const problems = check(args).map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  if (problems.length > 0) {
    throw new HostError('invalid', t('The arguments do not fit the schema. {0}', problems.join(' ')));
  }
}

/** A pattern that backtracks, or references that fan out, would otherwise freeze every extension in the window. */
function timeLimited(): <T>(work: () => T) => T {
  const script = new Script('work()');
  const context = createContext();
  return <T>(work: () => T): T =>
    script.runInContext(Object.assign(context, { work }), { timeout: TIME_LIMIT_MS }) as T;
}

/** No value could ever satisfy a made-up type such as `str`. */
function expectsUnknownType({ keyword, error }: OutputUnit): boolean {
  return keyword === 'type' && !/Expected ("(null|boolean|object|array|number|integer|string)"(, |\.$))+$/.test(error);
}

function problemsOf(errors: OutputUnit[]): SchemaProblem[] {
  // A cause follows the errors that only say that something below them failed.
  const causes = errors.filter((error, index) => {
    const next = errors[index + 1];
    return !next || (next.keyword !== 'false' && !next.keywordLocation.startsWith(`${error.keywordLocation}/`));
  });
  return causes.slice(0, MOST_PROBLEMS).map(({ instanceLocation, keyword, error }) => ({
    path: instanceLocation
      .split('/')
      .slice(1)
      .map((key) => unescape(key).replaceAll('~1', '/').replaceAll('~0', '~')),
    message: keyword === 'false' ? t('This property is not allowed.') : shorten(error, 400),
  }));
}
