import { type JsonObject, plural } from '../../base/values.js';
import type { Level } from '../../model/check.js';
import type { Verdict } from '../../model/verdict.js';
import { RECORD, ZONE } from './read/announcement.js';

export interface Submitted {
  domain: string;
  manifestUrl?: string;
  /** Not set while its audit is under way. */
  verdict?: Verdict | 'excluded';
  reason?: string;
  problems: { check: string; level: Level; outcome: string; message: string }[];
  /** Whether DNS leads to something that passed, and the prefixes of the records that do. */
  isAnchored: boolean;
  found: string[];
  indexed: number;
}

/** The client ignores the status code, and goes by which of these members it finds. */
export function submitReply(submitted: Submitted): JsonObject {
  const { domain, verdict, reason, problems, isAnchored, found, indexed } = submitted;
  const { manifestUrl = `https://${domain}${ZONE.path}` } = submitted;
  const lines = (outcome: string, level: Level): string[] =>
    problems.flatMap((one) => (one.outcome === outcome && one.level === level ? `${one.check}: ${one.message}` : []));
  const warnings = { validation_warnings: lines('fail', 'should') };
  const instructions = {
    agentroot: { record: `${RECORD.prefix}.${domain}`, type: 'TXT', value: `v=ar1 manifest=${manifestUrl}` },
    spec: 'https://www.agentroot.io/docs/protocol',
  };
  const reply = (status: string, says: string, more?: JsonObject): JsonObject => ({
    ...{ success: verdict === undefined || verdict === 'pass', status, message: `${domain} ${says}`, ...more },
    ...{ domain, records_indexed: indexed, found },
  });

  switch (verdict) {
    case undefined:
      return reply('pending', 'is stored, and is still being checked');
    case 'pass':
      return isAnchored
        ? reply('active', `is verified, with ${plural(indexed, 'record')}`, warnings)
        : reply('unverified', 'is listed as unverified, since no DNS record leads to it', {
            ...warnings,
            instructions,
          });
    case 'fail':
      return reply('failed', 'fails its audit', { validation_errors: lines('fail', 'must'), ...warnings });
    case 'absent':
      return reply('failed', 'has no record; add this one, and submit it again', { instructions });
    case 'inconclusive':
      return reply('pending', `could not be checked, and will be again: ${lines(verdict, 'must')[0] ?? reason}`);
    case 'excluded':
      return reply('failed', `was not checked, at its owner's wish (${reason})`);
  }
}
