import { hostOf } from '../base/names.js';
import { siteOf } from '../base/registrable.js';
import type { Transport } from '../model/exchange.js';
import type { CertificatesSeen } from '../store/model.js';

/** Passes one visit's exchanges on, and notes what `InspectionWatch` needs to know of their certificates. */
export class TlsWitness implements Transport {
  sighting?: Omit<CertificatesSeen, 'visitor'>;

  constructor(private readonly transport: Transport) {}

  readonly dns: Transport['dns'] = (question) => this.transport.dns(question);

  readonly http: Transport['http'] = async (request, ask, stopwatch) => {
    const outcome = await this.transport.http(request, ask, stopwatch);
    const { response, unknownIssuer: issuer, trustedBy = this.sighting?.trustedBy } = outcome;
    if (response || trustedBy) this.sighting = { trustedBy };
    else if (issuer) this.sighting ??= { unknown: { issuer, site: siteOf(hostOf(new URL(request.url))) } };
    return outcome;
  };

  close(): Promise<void> {
    return this.transport.close();
  }
}
