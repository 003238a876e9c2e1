// What OpenAI, Anthropic, Gemini and Copilot each demand of a tool definition, taken together.
const KEYWORDS = {
  string: ['enum', 'minLength', 'maxLength'],
  number: ['minimum', 'maximum'],
  integer: ['minimum', 'maximum'],
  boolean: [],
  array: ['items', 'minItems', 'maxItems'],
  object: ['properties', 'required'],
};

export const LEGAL_NAME = /^[a-zA-Z_][a-zA-Z0-9_-]{0,62}$/;

function* schemaFaults(schema, path) {
  if (typeof schema !== 'object' || schema === null) return yield `${path} is not an object`;
  if ('anyOf' in schema) {
    if (Object.keys(schema).length > 1) yield `${path} has keywords beside anyOf`;
    for (const [index, choice] of schema.anyOf.entries()) yield* schemaFaults(choice, `${path}|${index}`);
    return;
  }
  if (typeof schema.type !== 'string' || !Object.hasOwn(KEYWORDS, schema.type))
    return yield `${path} has no plain type`;
  for (const key of Object.keys(schema)) {
    if (!['type', 'description', ...KEYWORDS[schema.type]].includes(key)) yield `${path} has ${key}`;
  }
  if ('description' in schema && typeof schema.description !== 'string') yield `${path} has a bad description`;
  if (schema.enum?.length === 0 || schema.enum?.some((value) => typeof value !== 'string' || value === '')) {
    yield `${path} has a bad enum`;
  }
  if (schema.type === 'array') yield* schemaFaults(schema.items, `${path}[]`);
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    if (!/^[a-zA-Z0-9_.-]{1,64}$/.test(name)) yield `${path} has the key ${name}`;
    yield* schemaFaults(property, `${path}.${name}`);
  }
  for (const name of schema.required ?? []) {
    if (!Object.hasOwn(schema.properties ?? {}, name)) yield `${path} requires the unknown ${name}`;
  }
}

export function providerFaults({ name, description, inputSchema }) {
  return [
    ...(LEGAL_NAME.test(name) ? [] : [`the name ${name} is not legal`]),
    ...(description ? [] : ['no description']),
    ...(inputSchema.type === 'object' && inputSchema.properties ? [] : ['the root is not an object with properties']),
    ...schemaFaults(inputSchema, 'root'),
  ];
}
