import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { packagePath } from '../base/package.js';
import { type Lab, loadScenarios, startLab } from '../lab/lab.js';
import type { Report } from '../model/report.js';
import type { Badge } from '../protocols/kit/badges/credential.js';

export const RELEASED = packagePath('src/badges/released');

/** What `scripts/write-signed-samples.mjs` keeps of one publisher. */
export interface Sample {
  name: string;
  report: Report;
  badges: [Badge, ...Badge[]];
  statusList: object;
  /** The list with the first badge revoked. */
  revoked: object;
  /** The audit that found the first badge published. */
  renewal: Report;
}

export function samplesOf(version: string): Sample[] {
  const files = readdirSync(`${RELEASED}/${version}`).filter((file) => file.endsWith('.json.gz'));
  return files.map((file) => ({
    name: file.replace('.json.gz', ''),
    ...JSON.parse(gunzipSync(readFileSync(`${RELEASED}/${version}/${file}`)).toString()),
  }));
}

/** A lab in which each publisher serves what it did when it showed its badge, and the auditor what stands behind that. */
export async function labServing(samples: Sample[]): Promise<Lab> {
  const publishers = samples.map(({ name, renewal }) => {
    const base = { agentroot: 'agentroot-good', duadp: 'duadp-good' }[renewal.agents[0]?.profile as string];
    return { name, about: 'A released sample.', base: base ?? 'node-static' };
  });
  const auditor = loadScenarios().filter(({ name }) => name === 'trust-auditor');
  const lab = await startLab({ scenarios: [...auditor, ...publishers] });
  for (const { name, report, renewal, statusList, badges } of samples) {
    const site = lab.site(name);
    for (const { request, response } of renewal.evidence.http) {
      if (request.method !== 'GET' || !response || !new URL(request.url).hostname.endsWith(site.domain)) continue;
      const { status, headers, body } = response;
      site.setRoute(request.url, { status, body, headers: { 'content-type': headers['content-type'] ?? null } });
    }
    lab.site('trust-auditor').setRoute(badges[0].evidence[0].id, { json: report });
    lab.site('trust-auditor').setRoute(badges[0].credentialStatus.statusListCredential, { json: statusList });
  }
  return lab;
}
