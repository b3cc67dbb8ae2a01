import type { Transport } from '../../model/exchange.js';
import { Recorder } from '../../observe/evidence/recorder.js';
import type { Fetched } from '../../observe/fetch.js';
import { Observer } from '../../observe/observer.js';
import type { PathLocator } from '../../protocols/kit/locators.js';
import type { Protocol } from '../../protocols/kit/protocol.js';
import { madeUpBeside } from '../../protocols/kit/published.js';

export interface Served {
  path: string;
  value: unknown;
  /** False when the source gave no answer, so that the document may be there. */
  isSeen: boolean;
}

/** The documents that a source serves and that need DNS records, however broken they are. A catch-all serves none. */
export async function servedBy(transport: Transport, domain: string, protocols: Protocol[]): Promise<Served[]> {
  const observer = new Observer(new Recorder(transport));
  const lookAt = async ({ path, fetchOptions, recognises }: PathLocator): Promise<Served[]> => {
    const fetch = (at: string): Promise<Fetched> => observer.fetchJson(`https://${domain}${at}`, fetchOptions);
    const { document, problem, response } = await fetch(path);
    if (problem?.reason === 'not-found') return [];
    const isOpen = problem?.outcome === 'inconclusive';
    const madeUp = madeUpBeside(path);
    const isMeant =
      isOpen || (document && recognises(document.value)) || (await fetch(madeUp)).problem?.reason !== problem?.reason;
    return isMeant ? [{ path, value: document?.value, isSeen: !isOpen || response?.status === 200 }] : [];
  };
  const locators = protocols.flatMap(({ paths, neededRecords }) => (neededRecords ? paths : []));
  return (await Promise.all(locators.map(lookAt))).flat();
}
