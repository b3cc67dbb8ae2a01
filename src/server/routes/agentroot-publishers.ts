import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { LIMITS } from '../../base/limits.js';
import { parseTarget } from '../../base/target.js';
import { MINUTE } from '../../base/time.js';
import type { JsonObject } from '../../base/values.js';
import { agentroot } from '../../protocols/agentroot/index.js';
import {
  type IndexedManifest,
  manifestRow,
  skillRows,
  subdomainsIn,
  totalOf,
  wholeManifest,
} from '../../protocols/agentroot/registry-replies.js';
import { submitReply } from '../../protocols/agentroot/submit-reply.js';
import { protocolOf } from '../../protocols/index.js';
import { DOMAIN_INPUT } from '../inputs.js';
import { Refusal } from '../refusal.js';
import { pageOf, type Service } from '../service.js';

const profile = agentroot.id;

export const SUBMISSION = DOMAIN_INPUT.partial().extend({
  manifest_url: z.string().max(2000).nullish().describe('Audited, as unverified, if the domain has no record'),
});

export function listingOf({ index }: Service, domain: string): IndexedManifest | undefined {
  const standing = index.standing(domain);
  const listing = standing?.profiles.find((one) => one.profile === profile);
  return listing && { submittedAt: standing?.submittedAt, ...listing };
}

/** A domain that was submitted has a status before, or without, any record. */
export function manifestOf(service: Service, text: string): IndexedManifest {
  const { name } = parseTarget(text);
  const listing = listingOf(service, name);
  if (listing) return listing;
  const { submittedAt, checkedAt, state } = service.index.standing(name) ?? {};
  if (!submittedAt) throw new Refusal(404, `this registry knows of no AgentRoot record at ${name}`);
  return { domain: name, submittedAt, checkedAt, state: state === 'pending' ? state : 'failed' };
}

interface Publisher {
  /** Its whole manifest, ready to send. */
  reply: Buffer;
  skills: JsonObject[];
}

/** Thousands of records take a good part of a second to read, so they are kept until the domain's standing changes. */
export function publisherReader(service: Service): (text: string) => Publisher {
  const { index } = service;
  const read = (manifest: IndexedManifest): Publisher => {
    const frame = index.frame(manifest.domain, profile);
    const { rows } = index.entries({ profile, domain: manifest.domain, page: 1, limit: LIMITS.entries });
    const subdomains = subdomainsIn(frame, manifest.domain).map((domain) => ({
      domain,
      total_records: totalOf(listingOf(service, domain) ?? {}),
    }));
    const reply = Buffer.from(JSON.stringify({ manifest: { ...wholeManifest(manifest, rows, frame), subdomains } }));
    return { reply, skills: rows.filter(({ type }) => type === 'skill').flatMap(skillRows) };
  };
  const kept = new LRUCache<string, Publisher>({
    maxSize: 16 * 2 ** 20,
    sizeCalculation: ({ reply }) => reply.length,
    ttl: MINUTE,
  });
  return (text) => {
    const manifest = manifestOf(service, text);
    const key = JSON.stringify(manifest);
    const publisher = kept.get(key) ?? read(manifest);
    if (totalOf(manifest) > LIMITS.pageResults && !kept.has(key)) kept.set(key, publisher);
    return publisher;
  };
}

export async function submit(
  service: Service,
  request: FastifyRequest,
  body: z.output<typeof SUBMISSION>,
): Promise<JsonObject> {
  const text = body.domain || body.manifest_url;
  if (!text) throw new Refusal(400, 'send "domain", "manifest_url" or both');
  const manifestUrl = body.manifest_url ? parseTarget(body.manifest_url).url : undefined;
  const { name, domain, result } = await service.submit(text, request, body.domain ? manifestUrl : undefined);
  const checked = await result();
  const anchored = checked?.profiles.filter((one) => one.verdict === 'pass' && one.anchored) ?? [];
  const listing = listingOf(service, domain);
  return {
    ...submitReply({
      ...{ domain, manifestUrl, verdict: checked?.verdict, reason: checked?.reason },
      problems: checked ? await service.findings(checked) : [],
      isAnchored: anchored.length > 0,
      found: anchored.flatMap(({ id }) => protocolOf(id)?.records[0]?.prefix ?? []),
      indexed: service.index.standing(domain)?.entries ?? 0,
    }),
    checking: !checked,
    manifest: listing && manifestRow(listing),
    report_url: service.origin + pageOf(checked?.name ?? name),
  };
}
