import { parseUrl, parseWebUrl } from '../../../base/names.js';
import { distinct, isObject, member, textAt, textsAt } from '../../../base/values.js';
import { isDid } from '../../../crypto/did.js';
import type { Subject } from '../../../engine/facts.js';
import type { Observer } from '../../../observe/observer.js';
import { derivedFrom } from '../../kit/documents.js';
import { type NodeTxtFact, WELL_KNOWN } from '../announcement.js';
import type { Subjects } from '../collections.js';
import { type DuadpNode, KINDS, LIST_NAMES } from '../node.js';
import { isStatus } from '../replies.js';
import { factAt } from './resources.js';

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
export async function nodeOf(manifest: Subject, manifestUrls: string[], observer: Observer): Promise<DuadpNode> {
  const bases = distinct(manifestUrls.toReversed().map(baseOf));
  const resolve = await chooseReading(manifest, bases, observer);
  const written = member(manifest.value, 'endpoints');
  const declared = Object.entries(isObject(written) ? written : {}).flatMap(([key, text]) => {
    if (typeof text !== 'string') return [];
    const url = /^$|\s/.test(text) ? text : (resolve(text) ?? text);
    return [factAt(manifest, ['endpoints', key], { key, url, isList: Object.hasOwn(KINDS, key) })];
  });
  const ids = [textAt(manifest.value, 'identity', 'did'), textAt(manifest.value, 'node_id')];
  const usable = declared.filter(({ value }) => parseWebUrl(value.url));
  return {
    manifestUrls,
    manifest,
    declared,
    endpoints: new Map(usable.map((subject) => [subject.value.key, { url: subject.value.url, subject }])),
    dids: distinct(ids.flatMap((id) => (id && isDid(id) ? id : []))),
  };
}

/** A record's `cap=` beside all that its manifest says it offers. */
export function hintsOf({ manifest, endpoints }: DuadpNode, record?: Subject<NodeTxtFact>): Subjects<'hints'> {
  const hints = record?.value.fields.cap?.split(',').filter((hint) => hint !== '');
  const capabilities = distinct([...textsAt(manifest.value, 'capabilities'), ...endpoints.keys()]);
  return record && hints ? [{ ...derivedFrom(record, { hints, capabilities }), parent: manifest }] : [];
}
