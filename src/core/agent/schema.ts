import { isObject, type JsonObject } from '../base/json';
import { resolveReference } from '../base/schema-reference';
import { shorten } from '../base/text';
import { propertyAlias } from './aliases';
import { intersection, listOf, propertiesOf, unionOfObjects } from './schema-merge';

const MAX_DEPTH = 12;
/** References and alternatives can multiply a small schema without bound. Past these, inner objects stay open. */
const MAX_EXPANSIONS = 300;
const MAX_NODES = 2000;

const KEPT_BOUNDS: Readonly<Record<string, readonly string[]>> = {
  string: ['minLength', 'maxLength'],
  number: ['minimum', 'maximum'],
  integer: ['minimum', 'maximum'],
  boolean: [],
  array: ['minItems', 'maxItems'],
  object: [],
};
/** Some provider refuses each of these, so the model reads them in the description. */
const TOLD_IN_WORDS = ['format', 'pattern', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'default'];

export interface AdaptedSchema {
  schema: JsonObject;
  /** Turns the model's arguments into those of the original schema. */
  restore(args: unknown): unknown;
}

/** Rewrites any JSON Schema into the subset that every provider accepts. The gate checks against the original. */
export function adaptSchema(original: JsonObject): AdaptedSchema {
  const adapter = new Adapter(original);
  const schema = adapter.adaptRoot();
  const { renamed } = adapter;
  const restore = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(restore);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [renamed.get(key) ?? key, restore(item)]));
  };
  return { schema, restore: renamed.size > 0 ? restore : (args) => args };
}

class Adapter {
  readonly renamed = new Map<string, string>();
  private expansions = 0;
  private nodes = 0;

  constructor(private readonly root: JsonObject) {}

  adaptRoot(): JsonObject {
    const path: unknown[] = [this.root];
    const { schema, choices } = this.mergeChoices(this.root, path);
    const forms = new Set(choices.map((choice) => listOf(choice.required).map(String).map(propertyAlias).join(' + ')));
    const notes = forms.size > 1 && !forms.has('') ? [`Give one of: ${[...forms].join('; ')}.`] : [];
    return described(this.adaptAs('object', schema, path, 0), [schema.description, ...notes]);
  }

  /** No provider takes alternatives at the root, so their properties are offered together. */
  private mergeChoices(node: unknown, path: unknown[]): { schema: JsonObject; choices: JsonObject[] } {
    const flat = this.flatten(node, path);
    const choices = choicesOf(flat).map((choice) => this.mergeChoices(choice, [...path]).schema);
    return { schema: choices.length > 0 ? intersection([unionOfObjects(choices), flat]) : flat, choices };
  }

  /** Inlines `$ref` and `allOf`. `path` gains each target, so that recursion is seen. */
  private flatten(node: unknown, path: unknown[]): JsonObject {
    if (!isObject(node)) return {};
    const { $ref, allOf, ...own } = node;
    if ($ref === undefined && allOf === undefined) return node;
    const parts = listOf(allOf).map((part) => this.flatten(part, path));
    const target = typeof $ref === 'string' ? resolveReference(this.root, $ref) : undefined;
    if (isObject(target)) {
      const recursive = path.includes(target);
      if (recursive || ++this.expansions > MAX_EXPANSIONS) {
        parts.push({ type: target.type, description: recursive ? 'Nests: the same shape as above.' : undefined });
      } else {
        path.push(target);
        parts.push(this.flatten(target, path));
      }
    }
    return intersection([...parts, own]);
  }

  private adapt(node: unknown, outerPath: readonly unknown[], depth: number, notes: string[] = []): JsonObject {
    this.nodes++;
    const path = [...outerPath];
    const schema = this.flatten(node, path);
    const variants = this.variants(schema, path, depth);
    const values = variants.filter((variant) => variant.type !== 'null');
    const told = TOLD_IN_WORDS.filter((key) => (schema[key] ?? null) !== null).map(
      (key) => `(${key}: ${shorten(JSON.stringify(schema[key]), 200)})`,
    );
    if (values.length < variants.length && schema.default !== null) told.push('May be null.');

    // Gemini wants `anyOf` to stand alone, so the first alternative carries the description.
    const [first = { type: 'string' }, ...others] = distinct(values);
    const head = described(first, [...notes, schema.description ?? titleOf(schema), first.description, ...told]);
    return others.length > 0 ? { anyOf: [head, ...others] } : head;
  }

  private goesOn(depth: number): boolean {
    return depth < MAX_DEPTH && this.nodes < MAX_NODES;
  }

  private variants(schema: JsonObject, path: readonly unknown[], depth: number): JsonObject[] {
    const choices = this.goesOn(depth) ? choicesOf(schema) : [];
    if (choices.length === 0) return typesOf(schema).map((type) => this.adaptAs(type, schema, path, depth));
    const shared = Object.fromEntries(
      ['type', 'properties', 'required', 'items'].filter((key) => key in schema).map((key) => [key, schema[key]]),
    );
    return choices.flatMap((choice) => {
      if (isObject(choice) && choice.type === 'null') return [{ type: 'null' }];
      const adapted = this.adapt({ allOf: [shared, choice] }, path, depth + 1);
      return adapted.anyOf ? (adapted.anyOf as JsonObject[]) : [adapted];
    });
  }

  private adaptAs(type: string, schema: JsonObject, path: readonly unknown[], depth: number): JsonObject {
    const adapted: JsonObject = { type };
    for (const key of KEPT_BOUNDS[type] ?? []) if (typeof schema[key] === 'number') adapted[key] = schema[key];

    const allowed = allowedValues(schema).filter((value) => typeOfValue(value) === type.replace('integer', 'number'));
    if (type === 'string' && allowed.length > 0 && !allowed.includes('')) adapted.enum = [...new Set(allowed)];
    else if (allowed.length > 0) adapted.description = `One of: ${JSON.stringify(allowed).slice(1, -1)}.`;

    if (type === 'array') adapted.items = this.adaptItems(schema, path, depth);
    if (type === 'object') Object.assign(adapted, this.adaptProperties(schema, path, depth));
    return adapted;
  }

  private adaptItems(schema: JsonObject, path: readonly unknown[], depth: number): JsonObject {
    const tuple = listOf(schema.prefixItems ?? schema.items);
    const items = tuple.length > 0 ? { anyOf: [...tuple, ...[schema.items].filter(isObject)] } : schema.items;
    if (this.goesOn(depth) && isObject(items)) return this.adapt(items, path, depth + 1);
    return { anyOf: ['string', 'number', 'boolean', 'object'].map((type) => this.adaptAs(type, {}, path, depth)) };
  }

  private adaptProperties(schema: JsonObject, path: readonly unknown[], depth: number): JsonObject {
    const named = this.goesOn(depth) ? propertiesOf(schema).filter(([, property]) => property !== false) : [];
    const properties = named.map(([name, property]): [string, JsonObject] => {
      const alias = propertyAlias(name);
      if (alias !== name) this.renamed.set(alias, name);
      return [alias, this.adapt(property, path, depth + 1, alias === name ? [] : [`${JSON.stringify(name)}.`])];
    });
    const wanted = new Set(listOf(schema.required));
    const required = named.filter(([name]) => wanted.has(name)).map(([name]) => propertyAlias(name));
    const { additionalProperties: extra } = schema;
    const extraType = isObject(extra) && typeof extra.type === 'string' ? extra.type : undefined;
    return {
      // An empty list would make a provider that enforces schemas send `{}` for a free-form object.
      ...((properties.length > 0 || depth === 0) && { properties: Object.fromEntries(properties) }),
      ...(required.length > 0 && { required }),
      ...(extraType && { description: `Takes any keys, with ${extraType} values.` }),
    };
  }
}

function choicesOf(schema: JsonObject): unknown[] {
  return [...listOf(schema.anyOf), ...listOf(schema.oneOf)].filter((choice) => choice !== false);
}

function allowedValues(schema: JsonObject): unknown[] {
  return 'const' in schema ? [schema.const] : listOf(schema.enum);
}

function typeOfValue(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

function typesOf(schema: JsonObject): string[] {
  const declared = [schema.type].flat().filter((type) => type === 'null' || Object.hasOwn(KEPT_BOUNDS, String(type)));
  if (declared.length > 0) return declared as string[];
  const allowed = allowedValues(schema);
  if (allowed.length > 0) return [...new Set(allowed.map(typeOfValue))];
  if (schema.properties ?? schema.additionalProperties) return ['object'];
  if (schema.items ?? schema.prefixItems) return ['array'];
  return ['string', 'number', 'boolean', 'object', 'array'];
}

/** Generators title each property with its own name. Only the title of a constant says something new. */
function titleOf(schema: JsonObject): unknown {
  return 'const' in schema ? schema.title : undefined;
}

/** Drops repeats, and folds plain string constants into one `enum`. */
function distinct(variants: JsonObject[]): JsonObject[] {
  const isPlainEnum = (variant: JsonObject): boolean => 'enum' in variant && Object.keys(variant).length === 2;
  const values = [...new Set(variants.filter(isPlainEnum).flatMap((variant) => listOf(variant.enum)))];
  const folded = variants.map((variant) => (isPlainEnum(variant) ? { type: 'string', enum: values } : variant));
  return [...new Map(folded.map((variant) => [JSON.stringify(variant), variant])).values()];
}

function described(schema: JsonObject, sentences: unknown[]): JsonObject {
  const description = [...new Set(sentences.filter((text) => typeof text === 'string' && text !== ''))].join(' ');
  return description ? { ...schema, description } : schema;
}
