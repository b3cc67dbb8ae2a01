import { type ObjectNode, parse, type ValueNode } from '@humanwhocodes/momoa';
import { UsageError } from '../../base/errors.js';
import { normaliseDomain } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { CLOCK_SKEW, DAY, parseTime } from '../../base/time.js';
import { isObject, listAt, member, textAt } from '../../base/values.js';
import { isDid } from '../../crypto/did.js';
import { verifies } from '../../crypto/ed25519.js';
import { decodeBase64 } from '../../crypto/key-formats.js';
import type { Signer } from '../../crypto/signer.js';
import { parseJson } from '../../model/document.js';
import { requireParsable } from '../../model/input-size.js';
import { meetsTier, readTier } from '../../model/tiers.js';
import { attestedText, signAttestation, type Terms } from './signed-text.js';

export interface AttestOptions {
  signer: Signer;
  /** The domain that is audited: the one with the SRV record, which may not be the host that serves the file. */
  domain: string;
  /** Default: `did:web:<domain>`. */
  issuer?: string;
  /** Default: 365. */
  days?: number;
  /** Names of the agents to sign. Default: all. */
  agent?: string[];
  /** Sign even an agent whose attestation still holds. Its badges then stop counting. */
  force?: boolean;
  /** What messages call the document. */
  name?: string;
}

export interface Attested {
  text: string;
  /** The names of the agents that were signed. */
  agents: string[];
  /** The names of those whose attestations still hold, and were left alone. */
  kept: string[];
  warnings: string[];
}

/** An audit warns of an attestation from this long before its end. */
const RENEWAL = 30 * DAY;

interface Splice {
  start: number;
  end: number;
  text: string;
}

function valueNamed({ members }: ObjectNode, wanted: string): ValueNode | undefined {
  return members.find(({ name }) => name.type === 'String' && name.value === wanted)?.value;
}

/** Sets `trust` in the text itself, so that the file's layout, and numbers that JSON.parse would round, are kept. */
function trustSplice(text: string, agent: ObjectNode, trust: object): Splice {
  const last = agent.members.at(-1)?.loc ?? agent.loc;
  const lead = /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, last.start.offset - 200), last.start.offset))?.[0];
  const json = lead
    ? JSON.stringify(trust, null, lead.endsWith('\t') ? '\t' : 2).replaceAll('\n', lead)
    : JSON.stringify(trust);
  const old = valueNamed(agent, 'trust')?.loc;
  if (old) return { start: old.start.offset, end: old.end.offset, text: json };
  return { start: last.end.offset, end: last.end.offset, text: `,${lead ?? ' '}"trust": ${json}` };
}

function termsOf({ domain: typed, issuer, days = 365 }: AttestOptions): Terms {
  const domain = normaliseDomain(typed);
  if (!domain?.includes('.'))
    throw new UsageError(`--domain takes a domain name, such as example.com, not ${quote(typed)}`);
  if (issuer !== undefined && !isDid(issuer)) throw new UsageError(`--issuer takes a DID, not ${quote(issuer)}`);
  const issuedAt = Date.now();
  return { domain, issuer: issuer ?? `did:web:${domain}`, issuedAt, expiresAt: issuedAt + days * DAY };
}

function readAgents(text: string, name: string): unknown[] {
  requireParsable(name, text);
  // No audit would read a larger one.
  const { document, problem } = parseJson(Buffer.from(text), { isFetched: true });
  if (!document)
    throw new UsageError(`${name}${problem.position ? `:${problem.position.line}` : ''}: ${problem.message}`);
  const [duplicate] = document.duplicateKeys();
  if (duplicate) throw new UsageError(`${name}: ${duplicate} is written twice, which would void the signatures`);
  const agents = listAt(document.value, 'agents');
  if (agents.length === 0) throw new UsageError(`${name} lists no "agents"; give the text of an ossa-agents.json`);
  return agents;
}

/** Whether signing again would gain nothing. It would cost the agent its badges, which bind the attestation. */
function stillHolds(agent: unknown, { domain, issuedAt: now }: Terms, { signer, issuer }: AttestOptions): boolean {
  const attestation = member(agent, 'trust', 'attestation');
  const [start, end] = ['issued_at', 'expires_at'].map((field) => parseTime(member(attestation, field)));
  if (start === undefined || end === undefined || start > now + CLOCK_SKEW || end <= now + RENEWAL) return false;
  const named = textAt(attestation, 'issuer');
  if (!isDid(named) || named !== (issuer ?? named)) return false;
  const text = attestedText(domain, agent, attestation);
  const signature = decodeBase64(member(attestation, 'signature'));
  return !!text && !!signature && verifies(signer.key, text, signature);
}

/** The agent's new `trust`, if it needs one. With no signer the attestation stays, and only the claim may be mended. */
function attestedTrust(agent: unknown, place: string, terms: Terms, signer?: Signer): object | undefined {
  const did = member(agent, 'did');
  const lacking = [
    !isDid(did) && 'a DID in "did"',
    textAt(agent, 'endpoint') === undefined && 'an "endpoint"',
    !Array.isArray(member(agent, 'capabilities')) && 'a list of "capabilities"',
  ].filter(Boolean);
  if (lacking.length > 0) throw new UsageError(`${place} cannot be signed without ${lacking.join(' and ')}`);
  const trust = member(agent, 'trust') ?? {};
  if (!isObject(trust)) throw new UsageError(`${place} has a "trust" that is not an object`);
  if (!signer) {
    const claimsIt = meetsTier(readTier(trust.level) ?? 'self-declared', 'org-verified');
    if (claimsIt && (trust.identity ?? did) === did) return undefined;
    return { ...trust, level: claimsIt ? trust.level : 'org-verified', ...('identity' in trust && { identity: did }) };
  }
  const attestation = signAttestation(agent, terms, signer);
  if (!attestation) throw new UsageError(`${place} holds a lone surrogate or a number out of range`);
  return { ...trust, level: 'org-verified', identity: did, attestation };
}

/** The text of an `ossa-agents.json` with its agents attested. Nothing outside their `trust` changes. */
export function attest(source: string, options: AttestOptions): Attested {
  const { signer, agent: wanted = [], name = 'the document' } = options;
  const terms = termsOf(options);
  const text = source.replace(/^\ufeff/, '');
  const nodes = readAgents(text, name).map((value, index) => ({
    value,
    index,
    name: textAt(value, 'name') ?? `#${index}`,
  }));
  const stray = wanted.find((one) => !nodes.some((node) => node.name === one));
  if (stray !== undefined) throw new UsageError(`${name} has no agent named ${quote(stray)}`);
  const chosen = nodes
    .filter((node) => wanted.length === 0 || wanted.includes(node.name))
    .map((node) => ({ ...node, isKept: !options.force && stillHolds(node.value, terms, options) }));
  const signed = chosen.filter(({ isKept }) => !isKept);

  const list = valueNamed(parse(text).body as ObjectNode, 'agents') as Extract<ValueNode, { type: 'Array' }>;
  const splices = chosen.flatMap((node) => {
    const trust = attestedTrust(
      node.value,
      `${name}: the agent ${quote(node.name)}`,
      terms,
      node.isKept ? undefined : signer,
    );
    return trust ? trustSplice(text, list.elements[node.index]?.value as ObjectNode, trust) : [];
  });
  const pieces = splices.map((splice, index) => text.slice(splices[index - 1]?.end ?? 0, splice.start) + splice.text);
  const lowered = signed.filter(({ value }) => member(value, 'trust', 'level') === 'audited');
  return {
    text: pieces.join('') + text.slice(splices.at(-1)?.end),
    agents: signed.map((node) => node.name),
    kept: chosen.filter(({ isKept }) => isKept).map((node) => node.name),
    warnings: lowered.map((node) => `${node.name} now claims org-verified: its badge bound the old attestation`),
  };
}
