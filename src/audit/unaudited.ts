import { DEFAULT_PROTOCOLS, PROTOCOLS } from '../protocols/index.js';
import { detect } from '../protocols/kit/presence.js';
import type { Collecting } from '../protocols/kit/protocol.js';
import type { Examined } from './examine.js';

/** The profiles that are off, and by which a target that seems to publish nothing does publish. */
export async function unauditedProfiles(
  examined: Examined[],
  { target, observer, run }: Collecting,
): Promise<string[]> {
  if (!run.looksFurther || !examined.every(({ absence }) => absence)) return [];
  // A server that could not be read is not waited for again.
  const dnsOnly = examined.some(({ absence }) => absence?.caveat);
  const off = PROTOCOLS.filter((protocol) => !DEFAULT_PROTOCOLS.includes(protocol));
  // Among none, a URL counts by what it holds, and not by its file name.
  const found = await Promise.all(off.map((protocol) => detect(protocol, target, observer, { among: [], dnsOnly })));
  return off.filter((_, index) => found[index]?.status === 'present').map(({ id }) => id);
}
