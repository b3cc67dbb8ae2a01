import { hostOf, isAtOrUnder } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { member } from '../../base/values.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { fault, notAttempted, type Problem } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { contentOf } from '../kit/documents.js';
import type { Collecting } from '../kit/protocol.js';
import { type DuadpNode, type Endpoint, LIST_TYPES } from './manifest.js';
import { bodyOf, isStatus, JSON_BODY, probeSubject, problemIn, replySubject, statusProblem } from './replies.js';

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

function acceptanceProblem(fetched: Fetched): Problem | null {
  const reply = bodyOf(fetched);
  if (member(reply, 'valid') === true) return null;
  const message = `a sound manifest is not called valid: ${quote(member(reply, 'errors') ?? reply)}`;
  return problemIn(fetched) ?? fault('wrong-verdict', message);
}

function rejectionProblem(fetched: Fetched, what: string): Problem | null {
  if (member(bodyOf(fetched), 'valid') === false || isStatus(fetched, 400, 422)) return null;
  return problemIn(fetched) ?? fault('wrong-verdict', `${what} is not called invalid`);
}

/** A POST goes only to the node's own hosts, and never to a URL at which it would publish or register something. */
function obstacleTo({ url }: Endpoint, node: DuadpNode, domain: string): Problem | undefined {
  const host = hostOf(new URL(url));
  if (!isAtOrUnder(host, domain) && !node.manifestUrls.some((own) => hostOf(new URL(own)) === host)) {
    return notAttempted('other-domain', `nothing is posted to ${host}, which is not the node's own host`);
  }
  const twin = [...LIST_TYPES, 'publish', 'federation'].find((key) => node.endpoints.get(key)?.url === url);
  return twin
    ? notAttempted('would-write', `nothing is posted to ${url}, which is the ${twin} endpoint too`)
    : undefined;
}

const unasked = (gap: Problem): Facts => ({
  validations: { subjects: [], gap },
  validationReplies: { subjects: [], gap },
});

/** The manifests go as JSON text, which is YAML too: the prose shows YAML, and the reference node reads only JSON. */
export async function examineValidation(node: DuadpNode, { observer, run, target }: Collecting): Promise<Facts> {
  const endpoint = node.endpoints.get('validate');
  if (!endpoint || !run.optIns.includes('queries')) return {};
  const obstacle = obstacleTo(endpoint, node, target.host);
  if (obstacle) return unasked(obstacle);
  const post = (body: object): Promise<Fetched> =>
    observer.fetchJson(endpoint.url, { method: 'POST', headers: JSON_BODY, body: JSON.stringify(body) });
  const probe = (fetched: Fetched, judges: Problem | null): Subject =>
    probeSubject(fetched, endpoint.subject, { stages: { judges } });

  const sound = await post({ manifest: JSON.stringify(SOUND) });
  if (isStatus(sound, 401, 403)) {
    return unasked(notAttempted('needs-credentials', 'the validation endpoint asks for credentials'));
  }
  const first = probe(sound, acceptanceProblem(sound));
  const reply = replySubject(sound, first);
  const content = contentOf(reply, sound);
  if (!content) return { validations: { subjects: [first] } };
  const [unsound, malformed] = [await post({ manifest: JSON.stringify(UNSOUND) }), await post({})];
  const overlooked = rejectionProblem(unsound, 'a manifest with no "apiVersion" and no "metadata"');
  const flawed: Subject[] = [];
  // Small flaws show nothing of an endpoint that gives one answer to everything.
  for (const [what, manifest] of overlooked || acceptanceProblem(sound) ? [] : Object.entries(FLAWED)) {
    const fetched = await post({ manifest: JSON.stringify(manifest) });
    flawed.push(probeSubject(fetched, endpoint.subject, { stages: { strict: rejectionProblem(fetched, what) } }));
  }
  return {
    validations: {
      subjects: [
        first,
        probe(unsound, overlooked),
        probe(malformed, statusProblem(malformed, 'a request with no "manifest"', 400, 422)),
        ...flawed,
      ],
    },
    validationReplies: { subjects: [content] },
    responses: { subjects: [reply] },
  };
}
