import type { Command } from 'commander';
import { readText, writeAtomically } from '../../base/files.js';
import { plural } from '../../base/values.js';
import { type AttestOptions, attest } from '../../protocols/duadp/attest.js';
import { integerFrom, repeated } from '../flags.js';
import { addKeyFlag, type KeyFlags, refuseToOverwriteKey, signerFrom, tell } from '../signing.js';

type Flags = KeyFlags & Omit<AttestOptions, 'signer'> & { out?: string };

async function run(file: string, flags: Flags): Promise<void> {
  refuseToOverwriteKey(flags.out, flags.key);
  const { text, agents, kept, warnings } = attest(readText(file), {
    ...flags,
    signer: await signerFrom(flags),
    name: file,
  });
  if (flags.out === undefined) process.stdout.write(text);
  else await writeAtomically(flags.out, text);
  tell(...warnings);
  if (kept.length > 0) {
    tell(`Kept ${plural(kept.length, 'attestation')} that will hold for over 30 days; --force signs again.`);
  }
  if (agents.length > 0) {
    tell(
      `Attested ${plural(agents.length, 'agent')} for ${flags.domain}. Publish the key at /.well-known/ossa-root.pem:`,
      `  assay keygen --key ${flags.key} --print pem`,
    );
  }
}

export function define(command: Command): void {
  addKeyFlag(command)
    .description('sign the agents in an ossa-agents.json, so that they prove org-verified')
    .argument('<file>', 'an ossa-agents.json')
    .requiredOption('--domain <domain>', 'the domain that has the SRV record')
    .option('--out <file>', 'write here, which may be the same file (default: stdout)')
    .option('--issuer <did>', 'the issuer to name (default: did:web:<domain>)')
    .option('--days <n>', 'how long the attestations last (default: 365)', integerFrom(1, 3650))
    .option('--agent <name>', 'only this agent; may be repeated', repeated)
    .option('--force', 'also replace attestations that still hold, which voids the badges that bind them')
    .action(run);
}
