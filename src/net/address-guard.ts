import ipaddr from 'ipaddr.js';

/** Deprecated IPv4-compatible addresses, which ipaddr.js classes as unicast. */
const IPV4_COMPATIBLE = ipaddr.IPv6.parseCIDR('::/96');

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
  return parsed instanceof ipaddr.IPv6 && parsed.match(IPV4_COMPATIBLE) ? 'reserved' : undefined;
}
