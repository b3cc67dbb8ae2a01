import { runTool, scratchDir, writeFiles } from './daemon.js';
import { zoneText } from './nsd.js';

export interface Signing {
  /** A DNSSEC algorithm number. Default 13. */
  algorithm?: number;
  /** Default: NSEC. The salt is in hex. `too-many` is the signer's own word for 151 iterations, one past its maximum. */
  nsec3?: { iterations?: number | 'too-many'; salt?: string; optOut?: boolean };
  /** The start and end of the signatures, in days from now. */
  days?: [number, number];
  /** The digest in the DS record. Default SHA-256. */
  digest?: 'SHA-1' | 'SHA-256' | 'SHA-384';
  /** Zone-file lines that get signatures, but no place in the NSEC or NSEC3 chain. */
  unchained?: string;
}

function timestamp(daysFromNow: number): string {
  return new Date(Date.now() + daysFromNow * 86_400_000).toISOString().replace(/\D/g, '').slice(0, 14);
}

/** Signs a zone file with a new KSK and ZSK. The result has one whole record a line, so that a test can damage it. */
export async function signZone(origin: string, text: string, how: Signing = {}): Promise<{ text: string; ds: string }> {
  const { algorithm = 13, nsec3, days = [-1, 30], digest = 'SHA-256' } = how;
  const { dir, remove } = scratchDir('bind');
  try {
    const newKey = async (...flags: string[]): Promise<string> =>
      (await runTool('dnssec-keygen', ['-q', '-a', String(algorithm), ...flags, origin], dir)).trim();
    const [ksk, zsk] = [await newKey('-f', 'KSK'), await newKey()];
    const denial = nsec3 ? `-3 ${nsec3.salt ?? '-'} -H ${nsec3.iterations ?? 0}${nsec3.optOut ? ' -A' : ''} ` : '';
    const flags = `${denial}-q -P -O full -f - -s ${timestamp(days[0])} -e ${timestamp(days[1])}`;
    const sign = (zone: string): Promise<string> => {
      writeFiles(dir, { zone: `${zone}\n$INCLUDE ${ksk}.key\n$INCLUDE ${zsk}.key\n` });
      return runTool('dnssec-signzone', [...flags.split(' '), '-o', origin, 'zone', ksk, zsk], dir);
    };
    const signed = await sign(text);
    const later = how.unchained ? (await sign(`${text}\n${how.unchained}`)).split('\n') : [];
    const added = later.filter((line) => !/NSEC/.test(line) && !signed.includes(line.split(/\s/)[0] as string));
    return {
      text: [signed, ...added, ''].join('\n'),
      ds: await runTool('dnssec-dsfromkey', ['-a', digest, `${ksk}.key`], dir),
    };
  } finally {
    remove();
  }
}

export interface ZonePlan extends Signing {
  /** Zone-file lines, relative to the origin. The SOA, NS and delegations are supplied. */
  records?: string;
  unsigned?: boolean;
  /** Changes the DS record that the parent publishes. An empty one makes the zone an island. */
  alterDs?(ds: string): string;
  /** Changes the zone file after signing. */
  alter?(signed: string): string;
}

/**
 * Signs zones (origins have no final dot) under a private root, each delegated from the nearest one above it.
 * `zones` is for `startNsd`, and `trustAnchor` for `startUnbound` and `--trust-anchor`.
 */
export async function signUnderPrivateRoot(
  plans: Record<string, ZonePlan>,
): Promise<{ zones: Record<string, string>; trustAnchor: string }> {
  const all: Record<string, ZonePlan> = { '.': {}, test: {}, ...plans };
  const zones: Record<string, string> = {};
  const enclosing = (name: string): string => {
    const parent = name.split('.').slice(1).join('.') || '.';
    return Object.hasOwn(all, parent) ? parent : enclosing(parent);
  };
  const build = async (origin: string, plan: ZonePlan): Promise<string> => {
    const lines = [plan.records ?? '', origin === 'test' ? 'ns.test. A 127.0.0.1' : ''];
    for (const [child, childPlan] of Object.entries(all)) {
      if (child !== '.' && enclosing(child) === origin)
        lines.push(`${child}. NS ns.test.`, await build(child, childPlan));
    }
    const plain = zoneText(origin, lines.join('\n'));
    const { text, ds } = plan.unsigned ? { text: plain, ds: '' } : await signZone(origin, plain, plan);
    zones[origin] = plan.alter?.(text) ?? text;
    return plan.alterDs?.(ds) ?? ds;
  };
  return { trustAnchor: await build('.', all['.'] as ZonePlan), zones };
}
