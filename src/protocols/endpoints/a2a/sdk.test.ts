import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:https';
import { AgentCard, canonicalizeAgentCard, generateAgentCardSignature } from '@a2a-js/sdk';
import { DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { expect, test, vi } from 'vitest';
import { outcomesOf, publish } from '../../../testing/endpoints.js';
import { stoppedAfterUse } from '../../../testing/lifetime.js';
import { reasonsByCheck } from '../../../testing/scenarios.js';
import { listen } from '../../../testing/servers/scripted.js';
import { signedForms } from './signed-forms.js';

const AGENT = 'https://agent.probed.test';
const agentAt = (endpoint) => ({ type: 'a2a', endpoint, capabilities: ['trace'] });
const at = (path, protocolBinding, protocolVersion) => ({ url: AGENT + path, protocolBinding, protocolVersion });

/** Its optional parts are all there, and many are at their defaults. */
const CARD = {
  name: 'Lost Property',
  description: 'Traces luggage — “déjà vu”.',
  version: '1.0.0',
  supportedInterfaces: [{ ...at('/rpc', 'JSONRPC', '1.0'), tenant: '' }],
  provider: { organization: 'Rail', url: AGENT },
  capabilities: {
    streaming: false,
    extensions: [{ uri: `${AGENT}/x`, description: '', required: false, params: { on: false } }],
  },
  securitySchemes: {
    key: { apiKeySecurityScheme: { description: '', location: 'header', name: 'x-key' } },
    token: { httpAuthSecurityScheme: { scheme: 'Bearer', bearerFormat: '' } },
    oauth: {
      oauth2SecurityScheme: {
        oauth2MetadataUrl: '',
        flows: {
          authorizationCode: {
            authorizationUrl: AGENT,
            tokenUrl: AGENT,
            refreshUrl: '',
            scopes: { read: 'Read' },
            pkceRequired: false,
          },
        },
      },
    },
  },
  securityRequirements: [{ schemes: { oauth: { list: ['read'] } } }],
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [
    { id: 'trace', name: 'Trace', description: 'Traces.', tags: ['luggage'], examples: [], securityRequirements: [] },
  ],
};

async function probeSdkAgent(supportedInterfaces, enabled) {
  const { lab, site, audit } = await publish([agentAt(AGENT)]);
  const executor = { execute: vi.fn(), cancelTask: vi.fn() };
  const card = AgentCard.fromJSON({ ...CARD, securitySchemes: {}, securityRequirements: [], supportedInterfaces });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  const options = { requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat: { enabled } };
  const app = express()
    .use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
    .use('/rpc', jsonRpcHandler(options))
    .use('/rest', restHandler(options));
  const { port } = stoppedAfterUse(await listen(createServer(await lab.certificateFor('agent.probed.test'), app)));
  site.setRecords('agent A', '127.0.0.1');
  const report = await audit({ connectTo: [`agent.probed.test:::${port}`, ...lab.options.connectTo] });
  expect(executor.execute).not.toHaveBeenCalled();
  return report;
}

const bindingRow = ({ results }) => results.find(({ check }) => check === 'endpoints.a2a.interface-binding');

test("the SDK's server is confirmed in both bindings of both editions", async () => {
  const interfaces = ['1.0', '0.3'].flatMap((version) => [
    at('/rpc', 'JSONRPC', version),
    at('/rest', 'HTTP+JSON', version),
  ]);
  const report = await probeSdkAgent(interfaces, true);
  expect(reasonsByCheck(report, 'fail')).toEqual({});
  expect(bindingRow(report)).toMatchObject({ outcome: 'pass', examined: 4 });
});

test("the SDK's server fails where the card has the wrong binding, or an edition that is not served", async () => {
  const interfaces = [at('/rest', 'JSONRPC', '1.0'), at('/rpc', 'HTTP+JSON', '1.0'), at('/rpc', 'JSONRPC', '0.3')];
  const { findings } = bindingRow(await probeSdkAgent(interfaces, false));
  expect(findings.map(({ reason }) => reason)).toEqual(['not-a2a', 'not-a2a', 'version-not-supported']);
});

test("the specified form of a card is the SDK's, where no required field is empty", () => {
  const [specified] = signedForms(CARD);
  expect(specified).toEqual({ form: 'specified', payload: canonicalizeAgentCard(CARD) });
});

test('the form of a 0.3 card always covers its address', () => {
  const card = { ...CARD, supportedInterfaces: undefined, protocolVersion: '0.3.0', url: `${AGENT}/old` };
  expect(signedForms(card).map(({ payload }) => JSON.parse(payload).url)).toEqual([card.url, card.url]);
});

async function probeSigned(alg, { privateKey, publicKey }, card, change = {}) {
  const header = { alg, typ: 'JOSE', kid: 'k', jku: 'https://probed.test/jwks.json' };
  const signed = await generateAgentCardSignature(privateKey, header)(card);
  const { audit } = await publish([agentAt('https://probed.test/card.json')], {
    '/card.json': { json: { ...signed, ...change } },
    '/jwks.json': { json: { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'k' }] } },
  });
  return audit();
}

const curve = (namedCurve) => generateKeyPairSync('ec', { namedCurve });
const rsa = generateKeyPairSync('rsa', { modulusLength: 2048 });

test.each([
  ['ES256', curve('P-256')],
  ['ES384', curve('P-384')],
  ['ES512', curve('P-521')],
  ['EdDSA', generateKeyPairSync('ed25519')],
  ['RS256', rsa],
  ['PS384', rsa],
])('a card that the SDK signs with %s verifies, until it is changed', async (alg, keys) => {
  expect(outcomesOf(await probeSigned(alg, keys, CARD))).toMatchObject({
    'endpoints.a2a.signature-verifies': 'pass',
    'endpoints.a2a.signature-form': 'pass',
  });
  const changed = await probeSigned(alg, keys, CARD, { version: '1.0.1' });
  expect(reasonsByCheck(changed, 'fail')['endpoints.a2a.signature-verifies']).toEqual(['signature-mismatch']);
});

test('the SDK leaves empty capabilities out of what it signs, which is named as a form of its own', async () => {
  const report = await probeSigned('ES256', curve('P-256'), { ...CARD, capabilities: {} });
  expect(outcomesOf(report)['endpoints.a2a.signature-verifies']).toBe('pass');
  expect(reasonsByCheck(report, 'fail')['endpoints.a2a.signature-form']).toEqual(['signed-without-empty-values']);
});
