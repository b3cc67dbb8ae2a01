import { AgentCard } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { expect, test } from 'vitest';
import { judgeCases } from '../../../testing/endpoints.js';
import { changed, mutationsOf } from '../../../testing/mutations.js';

const URL = 'https://probed.test/a2a';
const scopes = { read: 'Reads' };

const SKILL = { id: 'trace', name: 'Trace', description: 'Traces.', tags: ['luggage'], examples: ['Where is it?'] };
const COMMON = {
  name: 'Lost Property',
  description: 'Traces luggage.',
  version: '1.0.0',
  documentationUrl: URL,
  iconUrl: URL,
  provider: { organization: 'Rail', url: URL },
  capabilities: { streaming: true, extensions: [{ uri: URL, description: 'More.', required: true, params: { a: 1 } }] },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
};

const CODE_FLOW = { authorizationUrl: URL, tokenUrl: URL, refreshUrl: URL, scopes };
const oauth = (flows) => ({ oauth2SecurityScheme: { flows } });

const V1 = {
  ...COMMON,
  capabilities: { ...COMMON.capabilities, extendedAgentCard: true },
  supportedInterfaces: [{ url: URL, protocolBinding: 'JSONRPC', protocolVersion: '1.0', tenant: 'north' }],
  securitySchemes: {
    key: { apiKeySecurityScheme: { description: 'A key.', location: 'header', name: 'x-key' } },
    token: { httpAuthSecurityScheme: { scheme: 'Bearer', bearerFormat: 'JWT' } },
    code: oauth({ authorizationCode: { ...CODE_FLOW, pkceRequired: true } }),
    device: oauth({ deviceCode: { deviceAuthorizationUrl: URL, tokenUrl: URL, scopes } }),
    oidc: { openIdConnectSecurityScheme: { openIdConnectUrl: URL } },
    tls: { mtlsSecurityScheme: { description: 'Mutual TLS.' } },
  },
  securityRequirements: [{ schemes: { code: { list: ['read'] } } }],
  skills: [{ ...SKILL, securityRequirements: [{ schemes: { key: {} } }] }],
};

const V03 = {
  ...COMMON,
  protocolVersion: '0.3.0',
  url: URL,
  preferredTransport: 'JSONRPC',
  securitySchemes: {
    key: { type: 'apiKey', description: 'A key.', in: 'header', name: 'x-key' },
    token: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' },
    code: { type: 'oauth2', flows: { authorizationCode: CODE_FLOW } },
    oidc: { type: 'openIdConnect', openIdConnectUrl: URL },
    tls: { type: 'mutualTLS' },
  },
  security: [{ code: ['read'] }],
  skills: [{ ...SKILL, security: [{ key: [], code: ['read'] }] }],
};

const legacyCompat = { enabled: true };
const resolver = new DefaultAgentCardResolver({ legacyCompat });
const factory = new ClientFactory({
  transports: [new JsonRpcTransportFactory({ legacyCompat }), new RestTransportFactory({ legacyCompat })],
  cardResolver: resolver,
});

/** Each value that says something, with its place. Null and empty values mean "not set" to the SDK. */
function leavesOf(value, place = '') {
  if (value === null || value === undefined || value === '' || value === false) return [];
  if (typeof value !== 'object') return [`${place} ${JSON.stringify(value)}`];
  return Object.entries(value).flatMap(([step, item]) => leavesOf(item, `${place}/${step}`));
}

/** Whether the SDK can make no client from the card, or loses or alters a value as it reads one of 1.0. */
async function isRefused(card, edition) {
  try {
    await factory.createFromAgentCard(structuredClone(card));
    if (edition === '0.3') return false;
    const kept = leavesOf(AgentCard.toJSON(AgentCard.fromJSON(card)));
    return leavesOf(card).some((leaf) => !kept.includes(leaf));
  } catch {
    return true;
  }
}

const OPTIONAL =
  /(?:Url|provider|streaming|extensions|extendedAgentCard|params|params\/a|required|tenant|examples|bearerFormat|pkceRequired|preferredTransport|security(?:Schemes|Requirements)?|(?:Scheme|key|extensions\/0)\/description|securitySchemes\/\w+|scopes\/read)$/;
const REQUIRED_URL = /(?:uthorization|token|Connect)Url$/;
const FREE_TEXT = /(?:name|description|organization|id|tenant|bearerFormat|(?:tags|examples)\/0)$/;

/** The SDK accepts cards that lack required members, so its silence alone does not make one sound. */
function keepsSound({ path, put }) {
  const place = path.join('/');
  return put === undefined
    ? OPTIONAL.test(place) && !REQUIRED_URL.test(place)
    : put === 'word' && FREE_TEXT.test(place);
}

const BINDINGS = ['rest', 'REST', 'http', 'HTTP_JSON', 'json-rpc', 'JSONRPC2', 'websocket', 'sse'];
const scheme = (put) => [['securitySchemes', 'token'], put];

const EDITIONS = {
  '1.0': {
    card: V1,
    slips: [
      ...BINDINGS.map((put) => [['supportedInterfaces', '0', 'protocolBinding'], put]),
      ...Object.values(V03.securitySchemes).map(scheme),
      scheme({ scheme: { $case: 'httpAuthSecurityScheme', value: { scheme: 'Bearer' } } }),
      scheme({ apiKeySecurityScheme: { in: 'header', name: 'x-key' } }),
      scheme({ ...V1.securitySchemes.key, ...V1.securitySchemes.token }),
      scheme(oauth({ authorizationCode: CODE_FLOW, clientCredentials: { tokenUrl: URL } })),
      [['securityRequirements'], V03.security],
      [['securityRequirements'], [{ schemes: { code: ['read'] } }]],
      [['securityRequirements'], [{ schemes: { code: { scopes: ['read'] } } }]],
      [['skills'], V03.skills],
    ],
    sound: [
      [['supportedInterfaces', '0', 'protocolBinding'], 'HTTP+JSON'],
      ...['GRPC', 'WEBSOCKET', `${URL}/rest`].map((protocolBinding) => [
        ['supportedInterfaces', '1'],
        { url: URL, protocolBinding, protocolVersion: '1.0' },
      ]),
      ...['clientCredentials', 'password'].map((flow) => scheme(oauth({ [flow]: { tokenUrl: URL } }))),
      scheme(oauth({ implicit: { authorizationUrl: URL, scopes } })),
    ],
  },
  0.3: {
    card: V03,
    slips: [
      ...BINDINGS.map((put) => [['preferredTransport'], put]),
      ...Object.values(V1.securitySchemes).map(scheme),
      ...['bearer', 'apikey', 'OAuth2'].map((type) => scheme({ type })),
      scheme({ type: 'oauth2', flows: { deviceCode: { tokenUrl: URL, scopes } } }),
      [['security'], V1.securityRequirements],
      [['supportedInterfaces'], [{ url: URL, transport: 'JSONRPC' }]],
    ],
    sound: [
      [['preferredTransport'], 'HTTP+JSON'],
      [['additionalInterfaces'], [{ url: URL, transport: 'GRPC' }]],
      scheme({
        type: 'oauth2',
        flows: { implicit: { authorizationUrl: URL, scopes }, password: { tokenUrl: URL, scopes } },
      }),
      scheme({ ...V03.securitySchemes.token, ...V1.securitySchemes.token }),
    ],
  },
};

test.each(Object.entries(EDITIONS))(
  'a %s card that the official SDK refuses or misreads draws a warning, and a sound one draws none',
  async (edition, { card, slips, sound }) => {
    const cases = [
      { name: 'as it is', value: card, isSound: true },
      ...mutationsOf(card).map((one) => ({ ...one, isSound: keepsSound(one) })),
      ...slips.map(([path, put]) => ({ ...changed(card, path, put), isSlip: true })),
      ...sound.map(([path, put]) => ({ ...changed(card, path, put), isSound: true })),
    ];
    const record = { type: 'a2a', capabilities: ['trace'] };
    const reply = (json) => ({ json });
    const judged = await judgeCases(cases, record, reply, (value) => isRefused(value, edition));
    // No agent stands behind these cards.
    const warns = ({ warnings }) => warnings.some((check) => check !== 'endpoints.a2a.interface-binding');
    const refused = judged.filter((one) => one.refused);
    const accepted = judged.filter((one) => one.isSound);
    expect.soft(refused.filter((one) => !warns(one))).toEqual([]);
    expect.soft(accepted.filter((one) => one.refused || warns(one))).toEqual([]);
    expect(judged.filter((one) => one.isSlip && !one.refused)).toEqual([]);
    expect(Math.min(refused.length, accepted.length)).toBeGreaterThan(30);
  },
  600_000,
);
