import type { Run } from '../../../../model/report.js';
import { asksPeer, endsLoop } from '../../../kit/canary-rules.js';
import { doubtAbout } from '../../rules/canary.js';
import { Drafts, withMetadata } from '../writes/drafts.js';
import { probeFaults } from './faults.js';
import type { Searcher } from './searcher.js';

/** The resource is signed, with a whole identity, so that a node which verifies what it relays has no cause to drop it. */
async function probeSigned(searcher: Searcher): Promise<void> {
  const { observer, canary, list } = searcher;
  const drafts = new Drafts(observer.io, new URL(canary.url).hostname, list.type, canary.url);
  const draft = drafts.named('relayed', searcher.tagOf('signed'));
  const signed = drafts.signed(withMetadata(draft, { uri: draft.identity.gaid, trust_tier: 'signed' }));
  searcher.record({ ...(await searcher.run('signed', searcher.answering(signed))), signed });
}

/** The canary has more matches than the page holds, as the node and its peers together may have. */
async function probeLimit(searcher: Searcher): Promise<void> {
  const matches = ['-0', '-1', '-2'].map((suffix) => searcher.match('limit', suffix));
  const search = await searcher.run('limit', searcher.answering(...matches), { limit: 2 });
  searcher.record(search, { unseen: doubtAbout(search) });
}

/** The canary's faults come last, since a node may stop asking it after any one of them. */
export async function probeSearches(searcher: Searcher, run: Run): Promise<void> {
  const plain = { ...(await searcher.run('plain')), outOfReach: searcher.peering.outOfReach };
  const silence = asksPeer(plain);
  if (silence?.outcome === 'inconclusive') searcher.collection.gap = silence;
  else searcher.record(plain);
  if (silence) return;

  const local = await searcher.open('local', {}, { isLocal: true });
  const match = searcher.match('repeat');
  searcher.record({ ...(await searcher.run('repeat', searcher.answering(match, match))), conduct: 'duplicating' });
  await probeSigned(searcher);
  await probeLimit(searcher);
  await searcher.probeLoop(plain.visits, endsLoop);
  await probeFaults(searcher, run);
  searcher.recordLocal(await local.close());
}
