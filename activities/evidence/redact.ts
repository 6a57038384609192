const MARK = "[redacted]";

const told = new Set<string>();

/** Makes `redact` take these out too. */
export function keepSecret(values: string[]): void {
  for (const value of values) told.add(value);
}

/** Takes the secrets out of a text and leaves the rest as it is, in time linear in its length. */
export function redact(text: string): string {
  const withoutOwn = ownSecrets().reduce((rest, secret) => rest.replaceAll(secret, MARK), text);
  return withoutOwn
    .replace(PRIVATE_KEY, MARK)
    .replace(TOKEN, MARK)
    .replace(URL_CREDENTIALS, `://${MARK}@`)
    .replace(URL_PARAMETER, `$1${MARK}`)
    .replace(AUTHORIZATION, `$1${MARK}`);
}

/** To its closing line, or where a log was cut short, as far as it looks like a key. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^-]{0,80}DEK-Info: [\w,-]{1,80})?[\w\s+/=\\]*(?:-----END [A-Z ]{0,30}-----)?/g;

const SHAPES = [
  /sk-ant-[\w-]{8,}/,
  /sk-(?:proj|svcacct|admin)-[\w-]{20,}/,
  /sk-[A-Za-z0-9]{32,}/,
  /gh[pousr]_\w{20,}/,
  /github_pat_\w{20,}/,
  /glpat-[\w-]{20,}/,
  /(?:npm|hf)_[A-Za-z0-9]{30,}/,
  /pypi-AgE[\w-]{20,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /[sr]k_(?:live|test)_\w{16,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /AIza[\w-]{35}/,
  /ya29\.[\w-]{20,}/,
  // A JWT can fail to match late, so it may not start inside a run that an earlier try has scanned.
  /(?<!-)eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
];
/** At the start of a word, or after an escape such as `\n` or a colour code. */
const TOKEN = new RegExp(
  String.raw`(?:\b|(?<=\\[nrt]|[[;]\d{1,3}m))(?:${SHAPES.map((shape) => shape.source).join("|")})`,
  "g",
);

const URL_CREDENTIALS = /:\/\/(?!git@)[^\s/"<>]+@/g;
const URL_PARAMETER = /([?&][\w-]{0,20}(?:token|key|secret|password|signature)=)[^\s&"'<>]{8,}/gi;
const AUTHORIZATION =
  /(\b(?:authorization["']?: ?["']?(?:bearer|basic|token) |x-api-key["']?: ?["']?))[\w.~+/=-]{8,}/gi;

const SECRET_NAME = /TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|(^|_)(KEY|PASS|PAT|AUTH)$/i;
const NAMES_A_SECRET = /_(FILE|PATH|DIR|URL|NAME|HELPER|STORE)$|^GOOGLE_APPLICATION_CREDENTIALS$/i;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name) && !NAMES_A_SECRET.test(name);

/** Longest first, since one may hold another. Short values would match ordinary words. */
function ownSecrets(): string[] {
  return Object.entries(process.env)
    .filter(([name]) => isSecretName(name))
    .map(([, value = ""]) => value.trim())
    .concat([...told])
    .filter((value) => value.length >= 8)
    .sort((a, b) => b.length - a.length);
}
