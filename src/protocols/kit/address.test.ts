import { expect, test } from 'vitest';
import { addressProblem, foreignAddressProblem } from './address.js';

test.each([
  ['https://example.com/mcp', undefined],
  ['https://localhost.example.com/', undefined],
  ['https://0.0.0.0:8000/', 'unreachable-address'],
  ['http://[::]:8080/invoke', 'unreachable-address'],
  ['https://2130706433/', 'unreachable-address'],
  ['https://app.localhost/', 'unreachable-address'],
  ['https://172.17.0.2/', 'unreachable-address'],
  ['https://[fd00::1]/', 'unreachable-address'],
  ['https://host.docker.internal/', 'unreachable-address'],
  ['https://agent.default.svc.cluster.local./', 'unreachable-address'],
  ['http://example.com/a2a', 'plain-http'],
  ['https://user:word@example.com/', 'credentials-in-url'],
  ['/a2a', 'not-a-web-url'],
])('%s, declared by a public domain: %s', (url, reason) => {
  expect(addressProblem(url, 'example.com')?.reason).toBe(reason);
});

test.each([
  ['https://mcp.corp.internal/', 'corp.internal', undefined],
  ['https://localhost/', 'corp.internal', 'unreachable-address'],
  ['https://localhost:8443/', 'localhost', undefined],
  ['https://0.0.0.0/', 'localhost', 'unreachable-address'],
])('%s, declared by the private %s: %s', (url, audited, reason) => {
  expect(addressProblem(url, audited)?.reason).toBe(reason);
});

test.each([
  ['grpc.example.com:443', undefined],
  ['dns:///grpc.example.com:443', undefined],
  ['wss://example.com/relay', undefined],
  ['ws://example.com/relay', 'plain-http'],
  ['[::]:50051', 'unreachable-address'],
  ['no such thing', 'not-an-address'],
])('%s, for a binding that is not HTTP: %s', (address, reason) => {
  expect(foreignAddressProblem(address, 'example.com')?.reason).toBe(reason);
});
