import { format as formats } from '@cfworker/json-schema';
import type { ElicitRequestFormParams } from '@modelcontextprotocol/client';
import { t } from '../base/l10n';
import type { Choice, Field, FieldValue } from './types';

type FormSchema = ElicitRequestFormParams['requestedSchema'];

interface Choices {
  enum?: string[];
  enumNames?: string[];
  oneOf?: { const: string; title?: string }[];
  anyOf?: { const: string; title?: string }[];
}

/** Every keyword that the protocol allows on a property of a form. */
interface Property extends Choices {
  type: string;
  title?: string;
  description?: string;
  default?: FieldValue;
  format?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  minItems?: number;
  maxItems?: number;
  items?: Choices;
}

interface Kind extends Pick<Field, 'control' | 'hint'> {
  accepts(value: FieldValue): boolean;
}

export function fieldsOf(schema: FormSchema): Field[] {
  return Object.entries<Property>(schema.properties).map(([name, property]) => {
    const kind = kindOf(property);
    const required = schema.required?.includes(name) ?? false;
    return {
      name,
      title: property.title || name,
      description: property.description,
      hint: kind.hint,
      required,
      initial: property.default ?? undefined,
      control: kind.control,
      problemWith: (value) => {
        if (value === undefined) return required ? t('An answer is required.') : undefined;
        return kind.accepts(value) ? undefined : (kind.hint ?? t('This answer is not allowed.'));
      },
    };
  });
}

function kindOf(property: Property): Kind {
  if (property.type === 'boolean') {
    return oneOf([
      { value: true, title: t('Yes') },
      { value: false, title: t('No') },
    ]);
  }
  if (property.type === 'number' || property.type === 'integer') return number(property);
  if (property.type === 'array') return manyOf(property);
  const choices = choicesOf(property);
  return choices ? oneOf(choices) : text(property);
}

function choicesOf({ oneOf, anyOf, enum: values, enumNames }: Choices): Choice<string>[] | undefined {
  return (
    (oneOf ?? anyOf)?.map((choice) => ({ value: choice.const, title: choice.title || choice.const })) ??
    values?.map((value, index) => ({ value, title: enumNames?.[index] || value }))
  );
}

function oneOf(choices: Choice<string | boolean>[]): Kind {
  return { control: { kind: 'one', choices }, accepts: (value) => choices.some((choice) => choice.value === value) };
}

function manyOf({ items = {}, minItems, maxItems }: Property): Kind {
  const choices = choicesOf(items) ?? [];
  const allowed = new Set(choices.map((choice) => choice.value));
  const count = range(minItems || undefined, maxItems);
  return {
    control: { kind: 'many', choices },
    hint: count && t('Choose {0}.', count),
    accepts: (value) =>
      Array.isArray(value) && within(value.length, minItems, maxItems) && value.every((item) => allowed.has(item)),
  };
}

function number({ type, minimum, maximum }: Property): Kind {
  const whole = type === 'integer';
  const bounds = range(minimum, maximum);
  const bounded = bounds && (whole ? t('Enter a whole number, {0}.', bounds) : t('Enter a number, {0}.', bounds));
  return {
    control: { kind: 'text', read: readNumber },
    hint: bounded ?? (whole ? t('Enter a whole number.') : t('Enter a number.')),
    accepts: (value) =>
      typeof value === 'number' &&
      (whole ? Number.isSafeInteger(value) : Number.isFinite(value)) &&
      within(value, minimum, maximum),
  };
}

/** Full-width digits come from an input method. `Number` alone would read a blank as 0 and `0x10` as 16. */
function readNumber(typed: string): number {
  const plain = typed.normalize('NFKC').trim();
  return /^[+-]?[\d.]+(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
}

function text({ format = '', minLength, maxLength }: Property): Kind {
  const shape = formatHint(format);
  const length = range(minLength || undefined, maxLength);
  return {
    control: { kind: 'text', read: (typed) => (shape ? typed.trim() : typed) },
    hint: [shape, length && t('Use {0} characters.', length)].filter(Boolean).join(' ') || undefined,
    accepts: (value) =>
      typeof value === 'string' &&
      within(Array.from(value).length, minLength, maxLength) &&
      (!shape || formats[format]?.(value) === true),
  };
}

function formatHint(format: string): string | undefined {
  switch (format) {
    case 'email':
      return t('Enter an email address, such as name@example.com.');
    case 'uri':
      return t('Enter a full address, such as https://example.com/page.');
    case 'date':
      return t('Enter a date, such as 2030-01-31.');
    case 'date-time':
      return t('Enter a date, time and zone, such as 2030-01-31T09:30:00Z.');
    default:
      return undefined;
  }
}

function within(value: number, least?: number, most?: number): boolean {
  return value >= (least ?? -Infinity) && value <= (most ?? Infinity);
}

function range(least?: number, most?: number): string | undefined {
  if (least === undefined) return most === undefined ? undefined : t('at most {0}', most);
  if (most === undefined) return t('at least {0}', least);
  return least === most ? t('exactly {0}', least) : t('from {0} to {1}', least, most);
}
