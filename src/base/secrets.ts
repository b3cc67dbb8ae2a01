/** A token starts a word. In JSON text, the letter of an escape such as `\n` may stand before it. */
const token = (shape: RegExp): RegExp => new RegExp(String.raw`(?<!(?<!\\)\w)(?:${shape.source})`, 'g');

/** Each pattern matches only the part that must be hidden. `loose` ones also fit a web page's links and a manual's examples. */
const SECRET_SHAPES: [kind: string, pattern: RegExp, fit?: 'loose'][] = [
  [
    'a private key',
    /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?=.{0,200}?[A-Za-z0-9+/]{32})(?:\\[rn/]|[\s\w+/=:,]|-(?!-)){32,}/gs,
  ],
  ['a password in a URL', /(?<=:\/\/[^\s/:@"?#]{0,200}:)[^\s/@"?#]{1,500}(?=@)/g, 'loose'],
  [
    'a credential in a URL',
    // In payments, `token=` gives the public address of a contract.
    /(?<=[?&](?:api[-_]?key|access[-_]token|auth[-_]token|token|client[-_]secret|secret|password)=)(?!0x[0-9a-f]{40}\b)(?=[\w.~%+-]{0,200}\d)[\w.~%+-]{16,}/gi,
    'loose',
  ],
  ['an AWS access key', token(/(?:AKIA|ASIA(?![A-Z]{16}))[A-Z0-9]{16}\b/)],
  ['a GitHub token', token(/gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}/)],
  ['a GitLab token', token(/glpat-[\w-]{20,}/)],
  ['a Slack token', token(/xox[abprs]-\d[A-Za-z0-9-]{20,}/)],
  ['a Stripe key', token(/[sr]k_live_[A-Za-z0-9]{20,}/)],
  ['a Google API key', token(/AIza[\w-]{35}(?![\w-])/), 'loose'],
  ['an npm token', token(/npm_[A-Za-z0-9]{36}\b/)],
  ['a model provider key', token(/(?<!-)sk-(?:(?:ant|proj)-[\w-]{40,}|[A-Za-z0-9]{40,})/)],
];

/** Every pattern in this file needs one of these. Most text has none, and is spared a dozen searches. */
const SIGN_OF_SECRET = /@|-----BEGIN |=[\w.~%+-]{16}|[\w-]{20}|"[\w+/=-]{22}/;

/** What documentation writes where a secret would go. */
const PLACEHOLDER = /^[<{$*[]|^(?:password|pass|pwd|secret|token)$|your[-_]|example|x{8}/i;

export const MASK = '[masked]';

function isPlaceholder(match: string): boolean {
  return !match.startsWith('-----') && PLACEHOLDER.test(match);
}

export function secretKindsIn(text: string, { isProse = false } = {}): string[] {
  if (!SIGN_OF_SECRET.test(text)) return [];
  return SECRET_SHAPES.filter(
    ([, pattern, fit]) => !(isProse && fit) && text.match(pattern)?.some((match) => !isPlaceholder(match)),
  ).map(([kind]) => kind);
}

/** Members of a JWK or a Multikey that hold private key material, as they look in JSON text. */
const PRIVATE_MEMBER =
  /(?<="(?:d|p|q|dp|dq|qi|k|secretKeyMultibase|privateKey\w{0,12})"\s{0,9}:\s{0,9}")[\w+/=-]{22,}/g;

export function maskSecrets(text: string): string {
  if (!SIGN_OF_SECRET.test(text)) return text;
  return SECRET_SHAPES.reduce(
    (masked, [, pattern]) => masked.replace(pattern, (match) => (isPlaceholder(match) ? match : MASK)),
    text.replace(PRIVATE_MEMBER, MASK),
  );
}

/** Room for the longest private key in use, and more than any pattern needs to see of a secret. */
const READ_AHEAD = 8000;
const LONGEST_UNMATCHED_PART = 600;

/** The start of a text. Masking comes before the cut, since a clipped secret would no longer match. */
export function maskedStart(text: string, length: number): string {
  const isLong = text.length > length + READ_AHEAD;
  const masked = maskSecrets(text.slice(0, length + READ_AHEAD));
  const shown = isLong ? masked.slice(0, -LONGEST_UNMATCHED_PART) : masked;
  return isLong || shown.length > length ? `${shown.slice(0, length)}…` : shown;
}

const QUOTE_LENGTH = 200;

/** A publisher's value as findings show it. */
export function quote(value: unknown): string {
  return maskedStart(JSON.stringify(value) ?? 'nothing', QUOTE_LENGTH);
}
