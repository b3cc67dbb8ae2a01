import { parseUrl, parseWebUrl } from '../../../base/names.js';
import { distinct, isObject, member, textAt, textsAt } from '../../../base/values.js';
import { isDid } from '../../../crypto/did.js';
import type { Subject } from '../../../engine/facts.js';
import type { Observer } from '../../../observe/observer.js';
import { derivedFrom, subjectAt } from '../../kit/documents.js';
import { WELL_KNOWN } from '../announcement.js';
import type { NodeFacts, Subjects } from '../collections.js';
import { type DuadpNode, KINDS, LIST_NAMES } from '../manifest.js';
import { isStatus } from '../replies.js';
import type { NodeTxtFact } from '../txt.js';

type Resolve = (written: string) => string | undefined;

function baseOf(manifestUrl: string): string {
  return new URL(new URL(manifestUrl).pathname.endsWith(WELL_KNOWN) ? '..' : '.', manifestUrl).href;
}

/**
 * "Base URL" is undefined for a manifest that redirects or lies under a path: an endpoint may be a reference by
 * RFC 3986, or text to append. The first reading under which a list exists is taken for all of them.
 */
async function chooseReading(manifest: Subject, bases: string[], observer: Observer): Promise<Resolve> {
  const readings = bases.flatMap((base): Resolve[] => [
    (written) => parseUrl(written, base)?.href,
    (written) => parseUrl(written.replace(/^\/(?!\/)/, ''), base)?.href,
  ]);
  const [list = ''] = LIST_NAMES.flatMap((type) => textAt(manifest.value, 'endpoints', type) ?? []);
  for (const resolve of list ? readings : []) {
    const fetched = await observer.fetchJson(resolve(list) ?? '');
    if (!isStatus(fetched, 404) && fetched.problem?.reason !== 'html-page') return resolve;
  }
  return readings[0] as Resolve;
}

/** `manifestUrls` stand in for those of the fetch when the manifest is a local file. */
export async function nodeOf(
  manifest: Subject,
  manifestUrls: string[],
  observer: Observer,
): Promise<{ node: DuadpNode; facts: NodeFacts }> {
  const bases = distinct(manifestUrls.toReversed().map(baseOf));
  const resolve = await chooseReading(manifest, bases, observer);
  const written = member(manifest.value, 'endpoints');
  const declared = Object.entries(isObject(written) ? written : {}).flatMap(([key, text]) => {
    if (typeof text !== 'string') return [];
    const url = /^$|\s/.test(text) ? text : (resolve(text) ?? text);
    const place = subjectAt(manifest, 'endpoints', key);
    return [{ key, url, subject: { ...place, value: { key, url, isList: Object.hasOwn(KINDS, key) } } }];
  });
  const ids = [textAt(manifest.value, 'identity', 'did'), textAt(manifest.value, 'node_id')];
  const node = {
    manifestUrls,
    baseUrl: bases[0] as string,
    manifest,
    endpoints: new Map(declared.filter(({ url }) => parseWebUrl(url)).map(({ key, ...rest }) => [key, rest])),
    dids: distinct(ids.flatMap((id) => (id && isDid(id) ? id : []))),
  };
  return { node, facts: { endpoints: { subjects: declared.map(({ subject }) => subject) } } };
}

/** A record's `cap=` beside all that its manifest says it offers. */
export function hintsOf(
  record: Subject<NodeTxtFact> | undefined,
  { manifest, endpoints }: DuadpNode,
): Subjects<'hints'> {
  const hints = record?.value.fields.cap?.split(',').filter((hint) => hint !== '');
  const capabilities = distinct([...textsAt(manifest.value, 'capabilities'), ...endpoints.keys()]);
  return record && hints ? [{ ...derivedFrom(record, { hints, capabilities }), parent: manifest }] : [];
}
