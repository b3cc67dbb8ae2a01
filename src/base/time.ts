export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

/** How far a publisher's clock may run ahead of ours. */
export const CLOCK_SKEW = 5 * MINUTE;

const RFC_3339 =
  /^(\d{4}-\d\d-\d\d)T((?:[01]\d|2[0-3]):[0-5]\d):([0-5]\d|60)(\.\d+)?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

/** Milliseconds since 1970 for a strict RFC 3339 date-time. `Date.parse` alone accepts 30 February and local times. */
export function parseTime(text: unknown): number | undefined {
  const match = typeof text === 'string' ? RFC_3339.exec(text.toUpperCase()) : null;
  if (!match) return undefined;
  const [, date, minute, second, fraction = '', offset] = match;
  if (new Date(`${date}T00:00:00Z`).getUTCDate() !== Number(date?.slice(8))) return undefined;
  return Date.parse(`${date}T${minute}:${second === '60' ? '59' : second}${fraction.slice(0, 4)}${offset}`);
}

export function formatTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace(/\.\d+Z$/, 'Z');
}
