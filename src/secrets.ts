/** Shapes that are secret wherever they stand. Each pattern matches only the part that must be hidden. */
const SECRET_SHAPES: [kind: string, pattern: RegExp][] = [
  ['a private key', /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY-----(?:\\[rn]|[\s\w+/=:,]|-(?!-)){32,}/g],
  ['a password in a URL', /(?<=:\/\/[^\s/:@"?#]{0,200}:)[^\s/@"?#]{1,500}(?=@)/g],
  [
    'a credential in a URL',
    /(?<=[?&](?:api[-_]?key|access[-_]token|auth[-_]token|token|client[-_]secret|secret|password)=)(?=[\w.~%+-]{0,200}\d)[\w.~%+-]{16,}/gi,
  ],
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,})/g],
  ['a GitLab token', /\bglpat-[\w-]{20,}/g],
  ['a Slack token', /\bxox[abprs]-\d[A-Za-z0-9-]{20,}/g],
  ['a Stripe key', /\b[sr]k_live_[A-Za-z0-9]{20,}/g],
  ['a Google API key', /\bAIza[\w-]{35}(?![\w-])/g],
  ['an npm token', /\bnpm_[A-Za-z0-9]{36}\b/g],
  ['a model provider key', /(?<![\w-])sk-(?:(?:ant|proj)-[\w-]{40,}|[A-Za-z0-9]{40,})/g],
];

/** What documentation writes where a secret would go. */
const PLACEHOLDER = /^[<{$*[]|^(?:password|pass|pwd|secret|token)$|your[-_]|example|x{8}/i;

export const MASK = '[masked]';

function isPlaceholder(match: string): boolean {
  return !match.startsWith('-----') && PLACEHOLDER.test(match);
}

export function secretKindsIn(text: string): string[] {
  return SECRET_SHAPES.filter(([, pattern]) => text.match(pattern)?.some((match) => !isPlaceholder(match))).map(
    ([kind]) => kind,
  );
}

/** Members of a JWK or a Multikey that hold private key material, as they look in JSON text. */
const PRIVATE_MEMBER =
  /(?<="(?:d|p|q|dp|dq|qi|k|secretKeyMultibase|privateKey\w{0,12})"\s{0,9}:\s{0,9}")[\w+/=-]{22,}/g;

export function maskSecrets(text: string): string {
  return SECRET_SHAPES.reduce(
    (masked, [, pattern]) => masked.replace(pattern, (match) => (isPlaceholder(match) ? match : MASK)),
    text.replace(PRIVATE_MEMBER, MASK),
  );
}

const QUOTE_LENGTH = 200;

/** A publisher's value as findings show it. Masking comes first, since a clipped secret would no longer match. */
export function quote(value: unknown): string {
  const text = maskSecrets(JSON.stringify(value) ?? 'nothing');
  return text.length > QUOTE_LENGTH ? `${text.slice(0, QUOTE_LENGTH)}…` : text;
}
