import type { Facts, Subject } from '../../engine/facts.js';
import { hostOf, isAtOrUnder } from '../../names.js';
import type { Fetched } from '../../observe/fetch.js';
import { fault, notAttempted, type Problem } from '../../observe/problems.js';
import { quote } from '../../secrets.js';
import { member } from '../../values.js';
import { contentOf } from '../common/documents.js';
import type { Collecting } from '../protocol.js';
import type { DuadpNode } from './manifest.js';
import { bodyOf, isStatus, JSON_BODY, probeSubject, problemIn, replySubject, statusProblem } from './replies.js';

const SOUND = {
  apiVersion: 'ossa/v0.4',
  kind: 'Skill',
  metadata: { name: 'sample', version: '1.0.0', description: 'A sample that is validated and not stored.' },
  spec: { description: 'Does nothing.' },
};
const UNSOUND = { ...SOUND, apiVersion: undefined, metadata: undefined };

function verdictProblem(fetched: Fetched, isSound: boolean): Problem | null {
  const reply = bodyOf(fetched);
  if (member(reply, 'valid') === isSound || (!isSound && isStatus(fetched, 400, 422))) return null;
  const message = isSound
    ? `a sound manifest is not called valid: ${quote(member(reply, 'errors') ?? reply)}`
    : 'a manifest with no "apiVersion" and no "metadata" is not called invalid';
  return problemIn(fetched) ?? fault('wrong-verdict', message);
}

/** The manifests go as JSON text, which is YAML too: the prose shows YAML, and the reference node reads only JSON. */
export async function examineValidation(node: DuadpNode, { observer, run, target }: Collecting): Promise<Facts> {
  const endpoint = node.endpoints.get('validate');
  if (!endpoint || !run.optIns.includes('queries')) return {};
  const host = hostOf(new URL(endpoint.url));
  if (!isAtOrUnder(host, target.host) && !node.manifestUrls.some((url) => hostOf(new URL(url)) === host)) {
    const gap = notAttempted('other-domain', `nothing is posted to ${host}, which is not the node's own host`);
    return { validations: { subjects: [], gap }, validationReplies: { subjects: [], gap } };
  }
  const post = (body: object): Promise<Fetched> =>
    observer.fetchJson(endpoint.url, { method: 'POST', headers: JSON_BODY, body: JSON.stringify(body) });
  const probe = (fetched: Fetched, judges: Problem | null): Subject =>
    probeSubject(fetched, endpoint.subject, { stages: { judges } });

  const sound = await post({ manifest: JSON.stringify(SOUND) });
  if (isStatus(sound, 401, 403)) {
    const gap = notAttempted('needs-credentials', 'the validation endpoint asks for credentials');
    return { validations: { subjects: [], gap }, validationReplies: { subjects: [], gap } };
  }
  const first = probe(sound, verdictProblem(sound, true));
  const reply = replySubject(sound, first);
  const content = contentOf(reply, sound);
  if (!content) return { validations: { subjects: [first] } };
  const [unsound, malformed] = [await post({ manifest: JSON.stringify(UNSOUND) }), await post({})];
  return {
    validations: {
      subjects: [
        first,
        probe(unsound, verdictProblem(unsound, false)),
        probe(malformed, statusProblem(malformed, 'a request with no "manifest"', 400, 422)),
      ],
    },
    validationReplies: { subjects: [content] },
    responses: { subjects: [reply] },
  };
}
