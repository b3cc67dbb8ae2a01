import ipaddr from 'ipaddr.js';

/** All public IPv6 lies here. ipaddr.js also calls unicast much that does not, such as `::7f00:1`. */
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');

/** RFC 6052: on an IPv6-only network every IPv4 host has an address here. */
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');

/** The kind of an address that the public internet cannot reach, or undefined for an ordinary one. */
export function nonPublicKind(address: string): string | undefined {
  const parsed = ipaddr.process(address);
  if (parsed instanceof ipaddr.IPv6 && parsed.match(NAT64)) {
    return nonPublicKind(parsed.toByteArray().slice(12).join('.'));
  }
  const range = parsed.range();
  if (range !== 'unicast') return range.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return parsed instanceof ipaddr.IPv6 && !parsed.match(GLOBAL_UNICAST) ? 'reserved' : undefined;
}
