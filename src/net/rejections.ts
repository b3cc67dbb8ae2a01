import tls, { type DetailedPeerCertificate } from 'node:tls';
import { formatTime } from '../base/time.js';
import { type FailureCode, NetworkFailure } from '../model/exchange.js';

/** Why a certificate is not acceptable. */
export interface Rejection {
  failure: NetworkFailure;
  /** Its chain leads to no root in the store. Another store may have one. */
  lacksRoot: boolean;
  /** Set when it is what a network that inspects TLS would show. */
  unknownIssuer?: string;
}

const SELF_SIGNED = 'DEPTH_ZERO_SELF_SIGNED_CERT';
const NO_ROOT =
  /^(?:UNABLE_TO_VERIFY_LEAF_SIGNATURE|UNABLE_TO_GET_ISSUER_CERT(?:_LOCALLY)?|SELF_SIGNED_CERT_IN_CHAIN)$/;

/** RFC 6962, section 3.3: the DER of the OID under which a public CA shows that it logged a certificate. */
const LOGGED_IN_PUBLIC = Buffer.from('060a2b06010401d679020402', 'hex');

function issuerOf({ issuer }: DetailedPeerCertificate): string {
  const names = new Set([issuer?.CN ?? [], issuer?.O ?? []].flat());
  return JSON.stringify([...names].join(', ').slice(0, 200));
}

function failureOf(code: string, host: string, leaf: DetailedPeerCertificate, issuer: string): [FailureCode, string] {
  const subject = `the certificate of ${host}`;
  const advice = 'give --ca if that is a private CA, or if your network inspects TLS';
  switch (code) {
    case 'CERT_HAS_EXPIRED': {
      const end = Date.parse(leaf.valid_to);
      if (end < Date.now()) return ['certificate-expired', `${subject} expired on ${formatTime(end)}`];
      return ['certificate-expired', `an issuer of ${subject} has expired`];
    }
    case 'CERT_NOT_YET_VALID':
      return ['certificate-untrusted', `${subject} is not valid before ${leaf.valid_from}`];
    case 'ERR_TLS_CERT_ALTNAME_INVALID': {
      const names = (leaf.subjectaltname ?? 'no names').replaceAll('DNS:', '').slice(0, 200);
      return ['certificate-name-mismatch', `${host} presents a certificate for ${names}`];
    }
    case 'UNABLE_TO_VERIFY_LEAF_SIGNATURE': {
      const message = `${subject} comes without its issuer, ${issuer}: serve the full chain, or ${advice}`;
      return ['certificate-chain-incomplete', message];
    }
    case SELF_SIGNED:
      return ['certificate-untrusted', `${subject} is self-signed; for staging, give --ca`];
    default:
      return ['certificate-untrusted', `${subject} is not trusted (${code}): it comes from ${issuer}; ${advice}`];
  }
}

/** `code` is OpenSSL's or Node's, and `chain` has the leaf first. */
export function describeRejection(code: string, host: string, chain: DetailedPeerCertificate[]): Rejection {
  const [leaf = {} as DetailedPeerCertificate] = chain;
  const issuer = issuerOf(chain.at(-1) ?? leaf);
  // An inspector makes a certificate for the name that was asked, and no public log has seen it.
  const mayBeInspected =
    NO_ROOT.test(code) && !tls.checkServerIdentity(host, leaf) && !leaf.raw.includes(LOGGED_IN_PUBLIC);
  return {
    failure: new NetworkFailure(...failureOf(code, host, leaf, issuer)),
    lacksRoot: NO_ROOT.test(code) || code === SELF_SIGNED,
    unknownIssuer: mayBeInspected ? issuer : undefined,
  };
}
