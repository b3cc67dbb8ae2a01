import { CLASS_IN, HEADER_BYTES, isConclusive, isTruncated, OPT, passName, rcodeOf, TYPE_CODES } from './dns-wire.js';

const ONE_QUESTION_NO_ANSWER = 0x0001_0000;

/**
 * Whether a reply says, with no alias, that there is no such record. It builds nothing, as nearly every reply in a
 * crawl is one of these. False only means that `decodeMessage` has to tell.
 */
export function isPlainDenial(wire: Buffer): boolean {
  try {
    const rcode = rcodeOf(wire);
    if (!isConclusive(rcode) || isTruncated(wire) || wire.readUInt32BE(4) !== ONE_QUESTION_NO_ANSWER) return false;
    const authorities = wire.readUInt16BE(8);
    const records = authorities + wire.readUInt16BE(10);
    let isDenied = rcode === 'NXDOMAIN';
    let offset = passName(wire, HEADER_BYTES) + 4;
    for (let index = 0; index < records; index++) {
      const end = passName(wire, offset);
      const type = wire.readUInt16BE(end);
      const isSoa = type === TYPE_CODES.SOA && wire.readUInt16BE(end + 2) === CLASS_IN;
      // Any other record has contents to check, and an OPT record can extend the response code.
      if (!isSoa && (type !== OPT || wire.readUInt8(end + 4) !== 0)) return false;
      isDenied ||= isSoa && index < authorities;
      offset = end + 10 + wire.readUInt16BE(end + 8);
    }
    return isDenied && offset <= wire.length;
  } catch {
    return false;
  }
}
