import { isAtOrUnder } from '../../../base/names.js';
import { quote } from '../../../base/secrets.js';
import { collection, type Ruling } from '../../../engine/facts.js';
import { fault, type Problem } from '../../../model/problems.js';
import { parseGaid } from '../resources.js';

export const WRITE_TOKEN = 'ASSAY_WRITE_TOKEN';

/** What was tried. Each has a check in suites/duadp-node/writes.yaml. */
export type WriteStep =
  | `${'publish' | 'delete' | 'revoke' | 'register'}-unauthenticated`
  | `${'publish' | 'register'}-invalid`
  | `${'update' | 'delete'}-by-other`
  | `read-${'back' | 'gaid' | 'tier'}`
  | ('offer' | 'publish' | 'claim-tier' | 'update' | 'revoke' | 'delete' | 'fail');

export interface WriteFact {
  step: WriteStep;
  /** The request in words, as in "a deletion with no credentials". */
  what: string;
  status?: number;
  /** The JSON of the reply, or null. */
  body: unknown;
  /** What kept a GET from giving JSON. */
  problem?: Problem;
  /** The status of a GET of the resource after the request. */
  afterwards?: number;
  /** Which description is served after an update. */
  version?: 'old' | 'new';
  /** The resource was sent with a valid signature. */
  isSigned?: boolean;
  /** The `metadata.trust_tier` of the stored resource, and any tier of it that needs a signature. */
  tier?: string | null;
  signedTier?: string | null;
  /** Its `metadata.uri`, and the hosts that are the node's. */
  uri?: string;
  namespaces?: string[];
  /** The lifecycle status of each copy that is served, and where they are. */
  lifecycles?: (string | undefined)[];
  place?: 'listed' | 'served by name';
}

function servedByName({ problem }: WriteFact): Ruling {
  return problem ? { ...problem, message: `after publishing: ${problem.message}` } : null;
}

function gaidInNamespace({ uri, namespaces = [] }: WriteFact): Ruling {
  if (uri === undefined) return fault('missing', 'the node gives a published resource no "metadata.uri"');
  const namespace = parseGaid(uri)?.namespace ?? '';
  if (namespaces.some((own) => isAtOrUnder(namespace, own))) return null;
  const details = { found: quote(uri), expected: namespaces[0] };
  return fault('foreign-gaid', "the GAID is not in the node's namespace", details);
}

export const WRITES = collection<WriteFact>({
  about: 'Each step of publishing, changing and deleting a resource.',
  fields: [
    'step',
    'what',
    'status',
    'body',
    'afterwards',
    'version',
    'isSigned',
    'tier',
    'signedTier',
    'uri',
    'lifecycles',
  ],
  rules: { 'served-by-name': servedByName, 'gaid-in-namespace': gaidInNamespace },
});

export const REGISTRATIONS = { ...WRITES, about: 'Each attempt to register a peer that ought to be refused.' };
