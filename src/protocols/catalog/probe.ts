import type { FactsOf, Subject } from '../../engine/facts.js';
import { unshown } from '../../model/preview.js';
import type { Fetched } from '../../observe/fetch.js';
import type { Collecting, Probed } from '../kit/protocol.js';
import { NOT_SERVED } from '../kit/rules/documents.js';
import type { COLLECTIONS } from './collections.js';
import type { CatalogReading } from './read.js';
import { signatureFacts } from './signatures.js';

const ALLOWED = 'access-control-allow-origin';

/** Some servers send CORS headers only to a request that names its origin. */
async function corsOf(fetched: Fetched, { observer, given }: Collecting): Promise<Subject<{ allowedOrigin?: string }>> {
  const unseen = given ? NOT_SERVED : fetched.source && unshown('serving');
  const isSettled = unseen || fetched.response?.headers[ALLOWED];
  const { response, problem, evidence } = isSettled
    ? fetched
    : await observer.fetch(fetched.url, { headers: { origin: 'https://client.example' } });
  const value = { allowedOrigin: response?.headers[ALLOWED] };
  return { label: fetched.url, value, evidence, unseen: unseen ?? (problem?.outcome === 'fail' ? undefined : problem) };
}

export async function probe(context: Collecting, { fetched = [], manifests }: CatalogReading): Promise<Probed> {
  const [signed, cors] = await Promise.all([
    signatureFacts(context, manifests),
    Promise.all(fetched.filter(({ document }) => document).map((one) => corsOf(one, context))),
  ]);
  return { facts: { ...signed, cors: { subjects: cors } } satisfies FactsOf<typeof COLLECTIONS> };
}
