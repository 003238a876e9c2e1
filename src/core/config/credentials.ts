import { replaceVariables } from './variables';

const SECRET_NAME =
  /(?:token|secret|password|passwd|passphrase|credentials?|authorization|cookie|(?:api|access|secret|private)_?key|(?:^|_)(?:pass|pwd|pat|auth|bearer|sig|signature))(?:_?\d+)?$/;
/** A "key" is as often a column or a setting, so its value has to look random too. */
const KEY_NAME = /(?:^|_)key(?:_?\d+)?$/;
const NOT_A_SECRET =
  /^(?:true|false|yes|no|on|off|none|null|oauth2?|basic|bearer|[01]|)$|^(?:~|\.{1,2}|[a-z]:)[/\\]|^\/[\w.-]+\/[^+=]*$|^https?:\/\//i;

/** Stops at what a shell would act on, so that a masked token cannot hide a command. */
const WORD = String.raw`(?!\$)(?:[^\s\0"'\`;&|$()<>{},\\]|\$(?![({]))+`;
const ISSUED =
  /(?<![\w/.@-])(?:(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|ntn_|lin_api_|sbp_|tvly-|AIza)(?=[\w-]*[\dA-Z])[\w-]{16,}|AKIA[A-Z\d]{16}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/g;
const AFTER_SCHEME = new RegExp(String.raw`(?:\bBearer|Authorization\W+(?:Basic|Token)) +(${WORD})`, 'gi');
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s\0/;|`()]+)@/g;
/** Only names that could be a secret's match, so that `url=…?token=x` is searched past its first `=`. */
const NAMED = new RegExp(
  String.raw`(?<![\w-])(?=[\w-]{0,64}?(?:token|secret|pa[st]|pwd|cred|auth|cookie|key|bearer|sig))([\w-]{1,80})["']?(?:=|: ?|(?<=--[\w-]+) )["']?(${WORD})`,
  'gi',
);

function snakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W+/g, '_')
    .toLowerCase();
}

function looksRandom(text: string, length: number): boolean {
  const changes = text.match(/[A-Za-z]\d|\d[A-Za-z]/g)?.length ?? 0;
  return text.length >= length && text.length <= 512 && /^[\w+/-]+=*$/.test(text) && changes >= length / 8;
}

function isSecretValue(name: string, value: string): boolean {
  if (NOT_A_SECRET.test(value)) return false;
  const snake = snakeCase(name);
  return SECRET_NAME.test(snake) || (KEY_NAME.test(snake) && (value.length >= 20 || looksRandom(value, 8)));
}

/** The parts of `text` that look like credentials, by their shape or by `name`: a variable, header or option. */
export function credentialsIn(text: string, name = ''): string[] {
  const found: string[] = [];
  const literal = replaceVariables(text, (inside) => {
    const [, variable, fallback] = /^(.*?):-(.+)$/s.exec(inside) ?? [];
    if (fallback) found.push(...credentialsIn(fallback, isSecretValue(name, fallback) ? name : variable));
    return '\0';
  });
  const whole = literal.trim().replace(/^(?:Bearer|Basic|Token)\s+/i, '');
  const plain = literal === text;
  if (plain && (isSecretValue(name, whole) || (!whole.includes('/') && looksRandom(whole, 32)))) return [whole];

  found.push(...(literal.match(ISSUED) ?? []));
  for (const [, token] of literal.matchAll(AFTER_SCHEME)) found.push(token!);
  for (const [, password] of literal.matchAll(URL_PASSWORD)) found.push(password!);
  for (const [, key, value] of literal.matchAll(NAMED)) {
    if (isSecretValue(key!, value!) && !/^token$/i.test(value!)) found.push(value!);
  }
  const afterHost = /^https?:\/\/[^/?]+(\S*)$/i.exec(literal)?.[1] ?? '';
  found.push(...afterHost.split(/[/?&=]/).filter((part) => looksRandom(part, 24)));
  return [...new Set(found)];
}

/** Replaces each credential in `text`, and nothing that merely has the same letters inside a longer word. */
export function replaceCredentials(text: string, name: string, replace: (credential: string) => string): string {
  const spans = credentialsIn(text, name).flatMap((credential) => {
    const found: { start: number; end: number }[] = [];
    for (
      let start = text.indexOf(credential);
      start >= 0;
      start = text.indexOf(credential, start + credential.length)
    ) {
      const end = start + credential.length;
      // In `postgres://postgres:postgres@host`, only the third is the password.
      const isPart = /\w/.test(text[start - 1] ?? '') || /^(?:\w|:\/\/|:[^\s/@]*@)/.test(text.slice(end, end + 256));
      if (!isPart) found.push({ start, end });
    }
    return found;
  });
  let result = '';
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < done) continue;
    result += text.slice(done, start) + replace(text.slice(start, end));
    done = end;
  }
  return result + text.slice(done);
}
