import { sha256 } from '../base/values.js';

/** A request that reached the canary. Credentials in it are hidden. */
export interface Visit {
  method: string;
  /** With its query. */
  path: string;
  /** Lower-case names. Repeated fields are joined with commas. */
  headers: Record<string, string>;
  body: string;
}

export interface RecordedVisit extends Visit {
  /** The status of our reply. Not set when we kept silent. */
  status?: number;
  /** The caller hung up before we replied. */
  abandoned?: true;
}

/** What the canary saw of one probe. */
export interface Sighting {
  id: string;
  name: string;
  /** In order of arrival, up to the role's limit. */
  visits: RecordedVisit[];
  /** All visits, those past the limit too. */
  count: number;
  /** TLS connections that ended meanwhile without a request, as those of a caller that distrusts our certificate do. */
  emptyConnections: number;
  /** Only in the replay of a report that lacks this probe. */
  unrecorded?: true;
}

/** `silence` keeps the caller waiting until the watch is closed. */
export type CanaryReply = { status: number; body: string } | 'silence';

export interface Role {
  /** Whether a request belongs to this probe. */
  claims(visit: Visit): boolean;
  /**
   * A request labelled `echoLabel` goes out with the visit's real headers and body, whatever was hidden in them.
   * A replay calls this again for each recorded visit, so it must depend on nothing but the visits and the `Io`.
   */
  respond(visit: Visit, echoLabel: string): CanaryReply | Promise<CanaryReply>;
  /** Visits that are recorded and passed to `respond`. */
  limit?: number;
}

export interface Watch {
  /** Waits until no reply is being worked on. Later visits still count. */
  settle(): Promise<void>;
  /** Settles, and ends the role. */
  close(): Promise<Sighting>;
}

/** A peer of our own that the audited node has been told about. */
export interface CanaryIo {
  /** `name` is unique within the audit. */
  watch(name: string, role: Role): Watch;
}

/** What the canary serves when no role claims a request. */
export type Resident = (visit: Visit) => CanaryReply | undefined;

export function jsonReply(value: unknown, status = 200): CanaryReply {
  return { status, body: JSON.stringify(value) };
}

export function emptySighting(name: string): Sighting {
  return { id: `canary-${sha256(name).slice(0, 16)}`, name, visits: [], count: 0, emptyConnections: 0 };
}

export function echoLabel(name: string, index: number): string {
  return `echo of visit ${index + 1} in ${name}`;
}

/** Plays recorded visits to the roles again, so that their echoes are read from the evidence too. */
export function replayedCanary(sightings: Sighting[], whenMissing: (id: string, what: string) => void): CanaryIo {
  return {
    watch: (name, role) => ({
      settle: async () => {},
      async close() {
        const sighting = sightings.find((one) => one.name === name);
        if (!sighting) {
          whenMissing(emptySighting(name).id, `the canary's part in ${name}`);
          // Nothing is known, which must not read as "nobody came".
          return { ...emptySighting(name), unrecorded: true };
        }
        await Promise.all(sighting.visits.map((visit, index) => role.respond(visit, echoLabel(name, index))));
        return sighting;
      },
    }),
  };
}
