import { type Daemon, startDaemon, writeFiles } from './daemon.js';

/** A zone file with its SOA and NS supplied. Names in `records` are relative to the origin; the root's origin is `.`. */
export function zoneText(origin: string, records = ''): string {
  return `$ORIGIN ${origin.replace(/\.?$/, '.')}
$TTL 300
@ SOA ns.test. hostmaster.test. 1 3600 600 86400 300
@ NS ns.test.
${records}
`;
}

/** Serves whole zone files, by origin. It throws if NSD rejects one. */
export async function startNsd(zones: Record<string, string>): Promise<Daemon> {
  const entries = Object.entries(zones);
  const nsd = await startDaemon({
    program: 'nsd',
    readyLine: /nsd started/,
    prepare(dir, port) {
      writeFiles(dir, Object.fromEntries(entries.map(([, text], index) => [`${index}.zone`, text])));
      writeFiles(dir, {
        'nsd.conf': `server:
  ip-address: 127.0.0.1@${port}
  username: ""
  database: ""
  pidfile: ""
  zonesdir: "${dir}"
  zonelistfile: "${dir}/zone.list"
  xfrdfile: ""
  xfrdir: "${dir}"
  server-count: 1
  rrl-ratelimit: 0
remote-control:
  control-enable: no
${entries.map(([origin], index) => `zone:\n  name: "${origin}"\n  zonefile: ${index}.zone\n`).join('')}`,
      });
      return ['-d', '-c', `${dir}/nsd.conf`];
    },
  });
  if (!/ error: /.test(nsd.log())) return nsd;
  await nsd.stop();
  throw new Error(`nsd rejected a zone:\n${nsd.log()}`);
}
