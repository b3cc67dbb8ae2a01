import type { Collecting, Probed } from '../../kit/protocol.js';
import type { RegistryReading } from '../read/index.js';
import { examineMesh } from './mesh.js';

export async function probe(context: Collecting, { registry, peers }: RegistryReading): Promise<Probed> {
  const subjects = await Promise.all(
    peers.subjects.map(async (peer) => {
      if (peer.value.own.includes(peer.value.url)) return peer;
      const fetched = await context.observer.fetchJson(peer.value.url);
      return { ...peer, value: { ...peer.value, fetched }, evidence: fetched.evidence };
    }),
  );
  const documents = subjects.flatMap(({ value }) => value.fetched ?? []);
  const mesh = await examineMesh(context, registry, documents);
  return { ...mesh, facts: { peers: { ...peers, subjects }, ...mesh.facts } };
}
