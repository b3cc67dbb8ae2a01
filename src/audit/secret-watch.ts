import { secretKindsIn } from '../base/secrets.js';
import type { Io } from '../model/evidence.js';
import type { DnsQuestion } from '../model/exchange.js';
import type { Run } from '../model/report.js';
import type { Lookup } from '../net/lookup.js';
import { Observer } from '../observe/observer.js';
import { joinedTexts } from '../protocols/kit/dns.js';
import { bodyLeaks } from '../protocols/kit/leaks.js';
import { controlsFor } from './context.js';

/** Notes where the evidence holds a secret. Checks miss those in a broken file, an endpoint's reply or a peer's document. */
export class SecretWatch extends Observer {
  constructor(
    io: Io,
    { trustAnchors, profiles }: Run,
    readonly places: Set<string>,
  ) {
    const http: Io['http'] = async (request, handling) => {
      const outcome = await io.http(request, handling);
      if (outcome.response && bodyLeaks(outcome.response.body.toString())) places.add(request.url);
      return outcome;
    };
    const { observedAt, dns, canary } = io;
    const watched: Io = { observedAt, dns, canary, http, nonce: (label) => io.nonce(label) };
    super(watched, trustAnchors, controlsFor(profiles));
  }

  override async lookUp(name: string, type: DnsQuestion['type']): Promise<Lookup> {
    const lookup = await super.lookUp(name, type);
    const texts = type === 'TXT' ? joinedTexts(lookup) : [];
    if (texts.some((text) => secretKindsIn(text).length > 0)) this.places.add(`${name} TXT`);
    return lookup;
  }
}
