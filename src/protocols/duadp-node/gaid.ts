import { hostOf, normaliseDomain, parseUrl } from '../../base/names.js';
import { textAt } from '../../base/values.js';

export interface Gaid {
  /** A domain, in normal form. */
  namespace: string;
  type: string;
  name: string;
}

/** `agent://<namespace>/<type>/<name>`. No character set is specified, so any is taken but white space. */
export function parseGaid(text: string | undefined): Gaid | undefined {
  const [, authority, type = '', name = ''] = /^agent:\/\/([^\s/@]+)\/([^\s/]+)\/([^\s/]+)$/.exec(text ?? '') ?? [];
  const url = authority ? parseUrl(`https://${authority}`) : undefined;
  const namespace = url && normaliseDomain(hostOf(url));
  return namespace ? { namespace, type, name } : undefined;
}

export const GAID_PATHS = [
  ['identity', 'gaid'],
  ['metadata', 'uri'],
] as const;

export function gaidsOf(resource: unknown): string[] {
  return GAID_PATHS.flatMap((path) => textAt(resource, ...path) ?? []);
}
