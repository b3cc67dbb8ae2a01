import type { JsonObject } from '../../base/values.js';
import { LabNode } from '../duadp-node/node.js';
import { didDocumentOf, type Edit, LIST_TYPES, type ListType, makeResource } from '../duadp-node/resources.js';
import { SWITCHES, type Switch } from '../duadp-node/switches.js';
import { change, publish, register, revoke, validate } from '../duadp-node/writing.js';
import type { Handler } from '../routes.js';
import type { RouteChange } from '../scenario.js';
import type { Site } from '../site.js';

export interface NodeOptions extends Partial<Record<ListType, string[] | number>> {
  /** By the name of a resource, or `*` for all that have none. */
  edit?: Record<string, Edit>;
  /** Changes to the node's DID document, or false for none. */
  did?: RouteChange | false;
  peers?: JsonObject[];
  revocations?: JsonObject[];
  breaks?: Switch[];
}

/**
 * A live DUADP node under `/api/v1`, with WebFinger, DID documents and each resource's TXT record. `skills`, `agents`
 * and `tools` give names, or how many to make. The manifest is the scenario's, and so is any route that it sets.
 */
export function duadpNode(options: NodeOptions, site: Site): void {
  const { breaks = [], edit = {} } = options;
  const stray = breaks.find((name) => !Object.hasOwn(SWITCHES, name));
  if (stray) throw new Error(`"${stray}" is not one of the switches ${Object.keys(SWITCHES).join(', ')}`);
  const node = new LabNode(site, breaks);
  node.peers = options.peers ?? [];
  node.revocations = options.revocations ?? [];

  if (options.did !== false) {
    const services = { DuadpNode: site.url('/.well-known/duadp.json') };
    site.setRoute('/.well-known/did.json', { json: didDocumentOf(node.identity, services) });
    site.setRoute('/.well-known/did.json', options.did ?? {});
  }
  const handle = (key: string, handler: Handler): void => {
    if (!site.route(key)) site.handle(key, handler);
  };
  for (const type of LIST_TYPES) {
    const given = options[type] ?? [];
    const names =
      typeof given === 'number' ? Array.from({ length: given }, (_, index) => `${type}-${index + 1}`) : given;
    node.resources[type] = names.map((name) => makeResource(node, type, name, edit[name] ?? edit['*']));
    site.handle(`GET /${type}/*`, ({ url }) => node.didDocuments.get(url.pathname));
    handle(`GET /api/v1/${type}`, ({ url }) => node.list(type, url.searchParams));
    site.handle(`/api/v1/${type}/*`, (request) => {
      const name = decodeURIComponent(request.url.pathname.slice(`/api/v1/${type}/`.length));
      return request.method === 'GET' ? node.item(type, name) : change(node, type, name, request);
    });
  }
  handle('GET /.well-known/webfinger', ({ url }) => node.webFinger(url.searchParams));
  handle('GET /api/v1/revocations', ({ url }) => node.page(node.revocations, url.searchParams));
  handle('GET /api/v1/federation', () => node.federation());
  handle('POST /api/v1/federation', (request) => register(node, request));
  handle('POST /api/v1/federation/revocations', (request) => revoke(node, request));
  handle('POST /api/v1/validate', (request) => validate(node, request));
  handle('POST /api/v1/publish', (request) => publish(node, request));
}
