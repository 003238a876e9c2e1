import { parseTemplate } from 'url-template';

export interface TemplateVariable {
  name: string;
  required: boolean;
  /** Takes a list, typed with commas. */
  exploded: boolean;
}

export function templateVariables(template: string): TemplateVariable[] {
  const variables = [...template.matchAll(/\{([+#./;?&]?)([^{}]+)\}/g)].flatMap(([, operator = '', list = '']) =>
    list.split(',').map((spec) => ({
      name: spec.replace(/\*$|:\d+$/, ''),
      // The other operators write their own separator, so the URI is whole without the variable.
      required: operator === '' || operator === '+',
      exploded: spec.endsWith('*'),
    })),
  );
  return variables.filter(({ name }, index) => variables.findIndex((other) => other.name === name) === index);
}

export function expandTemplate(template: string, values: Record<string, string>): string {
  const given = templateVariables(template).flatMap(({ name, exploded }) => {
    const value = values[name];
    return value ? [[name, exploded ? value.split(',').map((item) => item.trim()) : value] as const] : [];
  });
  return parseTemplate(template).expand(Object.fromEntries(given));
}
