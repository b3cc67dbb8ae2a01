import { parseHttpsUrl, parseUrl, parseWebUrl } from './names.js';
import { parseTime } from './time.js';

const NUMBER = String.raw`(?:0|[1-9]\d*)`;
const PRE_RELEASE = String.raw`(?:${NUMBER}|\d*[A-Za-z-][0-9A-Za-z-]*)`;
const SEMVER = new RegExp(
  String.raw`^${NUMBER}\.${NUMBER}\.${NUMBER}(?:-${PRE_RELEASE}(?:\.${PRE_RELEASE})*)?(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?$`,
);

/** W3C DID 1.0, section 3.1. */
export function isDid(text: string): boolean {
  return /^did:[a-z0-9]+:[\w.:%-]+$/.test(text) && !text.endsWith(':') && !/%(?![0-9a-f]{2})/i.test(text);
}

/** The URL parser alone would repair `https:/host`, and read `host.example:8443` as a scheme and a path. */
function isUri(text: string): boolean {
  if (/^https?:/i.test(text)) return !!parseWebUrl(text);
  return !/\s|^(?:localhost|[\w-]+\.[\w.-]+):\d+(?:[/?#]|$)/i.test(text) && !!parseUrl(text);
}

/** ISO 8601 as publishers use it: a calendar date, with or without a time and an offset. */
export function parseIsoTime(text: unknown): number | undefined {
  const match =
    typeof text === 'string'
      ? /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?(Z|[+-]\d\d(?::?\d\d)?)?)?$/.exec(text)
      : null;
  if (!match) return undefined;
  const [, date, minute = '00:00', second = ':00', zone = 'Z'] = match;
  const offset = zone === 'Z' ? zone : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  return parseTime(`${date}T${minute}${second.replace(',', '.')}${offset}`);
}

/** String formats for suites. Ajv's own `uri` accepts `https://`, and its `date-time` a space for the T. */
export const FORMATS: Record<string, { expected: string; validate(text: string): boolean }> = {
  'https-url': { expected: 'an absolute https:// URL', validate: (text) => !!parseHttpsUrl(text) },
  'web-url': { expected: 'an absolute http:// or https:// URL', validate: (text) => !!parseWebUrl(text) },
  uri: { expected: 'an absolute URI', validate: isUri },
  did: { expected: 'a DID, such as did:web:example.com', validate: isDid },
  semver: { expected: 'a semantic version, such as 1.2.0', validate: (text) => text.length < 256 && SEMVER.test(text) },
  'date-time': {
    expected: 'an RFC 3339 time, such as 2027-03-01T00:00:00Z',
    validate: (text) => parseTime(text) !== undefined,
  },
  'iso-8601': { expected: 'an ISO 8601 date or time', validate: (text) => parseIsoTime(text) !== undefined },
};
