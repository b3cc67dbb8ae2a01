// What bench/registry.mjs runs in processes of their own: a bare Fastify route, or the publishers to audit.
import Fastify from 'fastify';
import { startLab } from '../dist/lab/lab.js';

const ZONE = '/.well-known/agentroot.json';

async function bare(body) {
  const app = Fastify().get('/api/v1/domains/:domain', (_, reply) => reply.type('application/json').send(body));
  return app.listen({ host: '127.0.0.1', port: 0 });
}

/** The hostile document comes close to the limit on a body, and has two faults in each of its records. */
async function publishers(count) {
  const sound = Array.from({ length: Number(count) }, (_, index) => ({
    name: `sound-${index}`,
    base: 'agentroot-good',
  }));
  const hostile = {
    name: 'hostile',
    base: 'agentroot-good',
    http: { [ZONE]: { set: { '/records/4/id': 'Tickets' }, remove: ['/records/4/endpoint'] } },
    with: { 'repeat-entry': { in: ZONE, list: 'records', field: 'id', until: 8000 } },
  };
  return (await startLab({ scenarios: [...sound, hostile], keepRequests: 0 })).flags;
}

process.on('disconnect', () => process.exit());
process.send(await { bare, publishers }[process.argv[2]](process.argv[3]));
