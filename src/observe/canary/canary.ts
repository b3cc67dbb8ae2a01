import type { ServerResponse } from 'node:http';
import { compareText } from '../../base/values.js';
import {
  type CanaryIo,
  type CanaryReply,
  echoLabel,
  emptySighting,
  jsonReply,
  type RecordedVisit,
  type Resident,
  type Role,
  type Sighting,
  type Visit,
  type Watch,
} from '../../model/canary.js';
import type { Transport } from '../../model/exchange.js';
import type { NetworkOptions } from '../../net/options.js';
import { ownSecretsOf, redact } from '../../net/redaction.js';
import { serve } from './server.js';
import type { CanarySettings } from './settings.js';
import { concealed, credentialsIn } from './visits.js';

const VISITS_KEPT = 50;
const NOT_FOUND = jsonReply({ error: 'Nothing is served here.', code: 'not_found' }, 404);
const ENDED = jsonReply({ error: 'The probe is over.', code: 'unavailable' }, 503);

interface OpenWatch {
  role: Role;
  sighting: Sighting;
  working: Set<Promise<void>>;
  /** Callers that are kept waiting. */
  held: ServerResponse[];
  error?: unknown;
}

function send(response: ServerResponse, reply: CanaryReply): void {
  if (reply === 'silence' || response.destroyed) return;
  const headers = { 'content-type': 'application/json', 'cache-control': 'no-store' };
  response.writeHead(reply.status, headers).end(reply.body);
}

/** The live canary of one audit. It knows no protocol: residents and roles say what to answer. */
export class Canary implements CanaryIo {
  private readonly open = new Set<OpenWatch>();
  private readonly closed: Sighting[] = [];
  /** Visits as they really came, by the label of their echo. They never leave memory but in that echo. */
  private readonly originals = new Map<string, Visit>();
  private readonly ownSecrets: string[];
  private stop?: () => Promise<void>;

  constructor(
    private readonly settings: CanarySettings,
    options: NetworkOptions = {},
  ) {
    this.ownSecrets = ownSecretsOf(options);
  }

  async listen(residents: Resident[]): Promise<void> {
    this.stop = await serve(this.settings, {
      onVisit: (visit, response) => {
        if (this.offerToRoles(visit, response)) return;
        send(response, residents.map((resident) => resident(visit)).find(Boolean) ?? NOT_FOUND);
      },
      onEmptyConnection: () => {
        for (const { sighting } of this.open) sighting.emptyConnections++;
      },
    });
  }

  private offerToRoles(original: Visit, response: ServerResponse): boolean {
    const watch = [...this.open].find(({ role }) => role.claims(original));
    if (!watch) return false;
    const { role, sighting, working } = watch;
    const index = sighting.count++;
    if (index >= (role.limit ?? VISITS_KEPT)) return false;
    const visit: RecordedVisit = concealed(original, this.ownSecrets);
    const label = echoLabel(sighting.name, index);
    sighting.visits.push(visit);
    this.originals.set(label, original);
    response.on('close', () => {
      if (!response.headersSent && this.open.has(watch)) visit.abandoned = true;
    });
    const work = (async () => role.respond(visit, label))()
      .then((reply) => {
        if (reply === 'silence') watch.held.push(response);
        else visit.status = reply.status;
        send(response, reply);
      })
      .catch((error) => {
        watch.error ??= error;
        send(response, ENDED);
      })
      .finally(() => working.delete(work));
    working.add(work);
    return true;
  }

  watch(name: string, role: Role): Watch {
    const watch: OpenWatch = { role, sighting: emptySighting(name), working: new Set(), held: [] };
    const settle = async (): Promise<void> => {
      while (watch.working.size > 0) await Promise.all(watch.working);
    };
    this.open.add(watch);
    return {
      settle,
      close: async () => {
        await settle();
        this.open.delete(watch);
        this.closed.push(watch.sighting);
        for (const response of watch.held) send(response, ENDED);
        if (watch.error) throw watch.error;
        return watch.sighting;
      },
    };
  }

  /** Stands below the recorder: an echo gets back what was hidden in its visit, and its reply loses that again. */
  beneath(transport: Transport): Transport {
    return {
      dns: (question) => transport.dns(question),
      close: () => transport.close(),
      http: async (request, ask, stopwatch) => {
        const original = this.originals.get(request.label ?? '');
        if (!original) return transport.http(request, ask, stopwatch);
        const fields = Object.keys(request.headers ?? {}).map((name) => [name, original.headers[name]]);
        const restored = { ...request, headers: Object.fromEntries(fields), body: request.body && original.body };
        const { response, ...outcome } = await transport.http(restored, ask, stopwatch);
        return response ? { ...outcome, response: redact(response, credentialsIn(original)) } : outcome;
      },
    };
  }

  sightings(): Sighting[] {
    return this.closed.toSorted((a, b) => compareText(a.name, b.name));
  }

  async close(): Promise<void> {
    this.open.clear();
    await this.stop?.();
  }
}
