export const MASK = '••••••';

/** Knows every secret in use in this window, and hides them in whatever is shown or stored. */
export class Redactor {
  private readonly secrets = new Set<string>();

  add(secret: string): void {
    if (secret) this.secrets.add(secret);
  }

  text(text: string): string {
    for (const secret of this.secrets) text = text.replaceAll(secret, MASK);
    return text;
  }

  /** Returns `value` itself when it holds no secret. */
  json<T>(value: T): T {
    if (this.secrets.size === 0 || value === undefined) return value;
    return JSON.parse(JSON.stringify(value), (_key, item: unknown) =>
      typeof item === 'string' ? this.text(item) : item,
    ) as T;
  }
}
