import { hostOf, isAtOrUnder } from '../../../base/names.js';
import { quote } from '../../../base/secrets.js';
import { member } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { notAttempted, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { contentOf } from '../../kit/documents.js';
import type { Collecting } from '../../kit/protocol.js';
import { gapsIn, type NodeFacts, type ValidationFact } from '../collections.js';
import { type DuadpNode, type Endpoint, LIST_NAMES } from '../node.js';
import { bodyOf, isStatus, JSON_BODY, problemIn, replySubject, statusSubject } from '../replies.js';

const SOUND = {
  apiVersion: 'ossa/v0.4',
  kind: 'Skill',
  metadata: { name: 'sample', version: '1.0.0', description: 'A sample that is validated and not stored.' },
  spec: { description: 'Does nothing.' },
};
const UNSOUND = { ...SOUND, apiVersion: undefined, metadata: undefined };

/** Each has one fault, which a validator that only counts the members, or only some of them, lets through. */
const FLAWED = {
  'a manifest whose "apiVersion" is "banana"': { ...SOUND, apiVersion: 'banana' },
  'a manifest with no "kind"': { ...SOUND, kind: undefined },
  'a manifest with no "metadata.name"': { ...SOUND, metadata: { ...SOUND.metadata, name: undefined } },
};

const isRefusal = ({ valid, status }: ValidationFact): boolean => valid === false || status === 400 || status === 422;

function verdictOf(fetched: Fetched, { subject }: Endpoint, request: ValidationFact): Subject<ValidationFact> {
  const body = bodyOf(fetched);
  const reply = { valid: member(body, 'valid') ?? null, said: quote(member(body, 'errors') ?? body) };
  const verdict = statusSubject<ValidationFact>(fetched, subject, { ...request, ...reply });
  // An error status may be how the verdict is given. Otherwise it stands in the way of one.
  const hasVerdict = request.manifest === 'sound' ? reply.valid === true : isRefusal(verdict.value);
  return { ...verdict, unseen: hasVerdict ? undefined : problemIn(fetched) };
}

/** A POST goes only to the node's own hosts, and never to a URL at which it would publish or register something. */
function obstacleTo({ url }: Endpoint, node: DuadpNode, domain: string): Problem | undefined {
  const host = hostOf(new URL(url));
  if (!isAtOrUnder(host, domain) && !node.manifestUrls.some((own) => hostOf(new URL(own)) === host)) {
    return notAttempted('other-domain', `nothing is posted to ${host}, which is not the node's own host`);
  }
  const twin = [...LIST_NAMES, 'publish', 'federation'].find((key) => node.endpoints.get(key)?.url === url);
  return twin
    ? notAttempted('would-write', `nothing is posted to ${url}, which is the ${twin} endpoint too`)
    : undefined;
}

const unasked = (gap: Problem): NodeFacts => gapsIn(['validations', 'validationReplies'], gap);

/** The manifests go as JSON text, which is YAML too: the prose shows YAML, and the reference node reads only JSON. */
export async function probeValidation(node: DuadpNode, { observer, run, target }: Collecting): Promise<NodeFacts> {
  const endpoint = node.endpoints.get('validate');
  if (!endpoint || !run.optIns.includes('queries')) return {};
  const obstacle = obstacleTo(endpoint, node, target.host);
  if (obstacle) return unasked(obstacle);
  const post = (manifest?: object): Promise<Fetched> => {
    const body = JSON.stringify({ manifest: JSON.stringify(manifest) });
    return observer.fetchJson(endpoint.url, { method: 'POST', headers: JSON_BODY, body });
  };
  const unsound = async (sent: string, manifest: object, isSubtle: boolean): Promise<Subject<ValidationFact>> =>
    verdictOf(await post(manifest), endpoint, { manifest: 'unsound', sent, isSubtle });

  const fetched = await post(SOUND);
  if (isStatus(fetched, 401, 403)) {
    return unasked(notAttempted('needs-credentials', 'the validation endpoint asks for credentials'));
  }
  const sound = verdictOf(fetched, endpoint, { manifest: 'sound', sent: 'a sound manifest', isSubtle: false });
  const reply = replySubject(fetched, sound);
  const content = contentOf(reply);
  if (!content) return { validations: { subjects: [sound] } };
  const gross = await unsound('a manifest with no "apiVersion" and no "metadata"', UNSOUND, false);
  const empty = { manifest: 'none', sent: 'a request with no "manifest"', isSubtle: false } as const;
  const subjects = [sound, gross, statusSubject(await post(), endpoint.subject, empty)];
  // Small flaws show nothing of an endpoint that gives one answer to everything.
  if (sound.value.valid === true && isRefusal(gross.value)) {
    for (const [sent, manifest] of Object.entries(FLAWED)) subjects.push(await unsound(sent, manifest, true));
  }
  return { validations: { subjects }, validationReplies: { subjects: [content] }, responses: { subjects: [reply] } };
}
