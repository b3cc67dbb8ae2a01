import fc from 'fast-check';
import { expect, it } from 'vitest';
import { UsageError } from '../base/errors.js';
import { nonPublicKind } from './address-guard.js';
import { Network } from './network.js';
import { applyConnectRules, formatHostPort, parseConnectRule, parseHeaders, parseHostPort } from './options.js';

it.each([
  ['127.0.0.1', '127.0.0.1:53'],
  ['127.0.0.1:5353', '127.0.0.1:5353'],
  ['::1', '[::1]:53'],
  ['[::1]:5353', '[::1]:5353'],
  ['Resolver.Test.', 'resolver.test:53'],
])('reads the resolver %s', (text, expected) => {
  expect(formatHostPort(parseHostPort('--resolver', text, 53))).toBe(expected);
});

it('reads back any address that it writes', () => {
  const address = fc.record({ host: fc.oneof(fc.ipV4(), fc.ipV6()), port: fc.integer({ min: 1, max: 65535 }) });
  const property = fc.property(address, (given) => {
    const text = formatHostPort(given);
    expect(parseHostPort('--resolver', text, 53)).toEqual(given);
    expect(parseConnectRule(`${text}:${text}`)).toEqual({ from: given, to: given });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('meets any text with a value or a usage error', () => {
  const text = fc.string({ unit: fc.constantFrom(...':::[].;%- \na1é', '99999', '::1') });
  const parser = fc.constantFrom(
    parseConnectRule,
    (line) => parseHostPort('-', line, 53),
    (line) => parseHeaders([line]),
  );
  const property = fc.property(parser, text, (parse, input) => {
    try {
      return parse(input) !== undefined;
    } catch (error) {
      return error instanceof UsageError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

it('applies the first --connect-to rule that matches', () => {
  const rules = ['A.test:443:b.test:', ':443::8443'].map(parseConnectRule);
  const to = (host, port) => formatHostPort(applyConnectRules(rules, { host, port }));
  expect([to('a.test', 443), to('c.test', 443), to('a.test', 1)]).toEqual(['b.test:443', 'c.test:8443', 'a.test:1']);
});

it('reads headers as curl does', () => {
  const headers = parseHeaders(['A: 1', 'a:2 ', 'Cookie: x=1', 'Cookie: y=2', 'Empty;', 'Accept:']);
  expect(Object.fromEntries(headers)).toStrictEqual({ a: '1, 2', cookie: 'x=1; y=2', empty: '', accept: undefined });
});

it.each([
  [{ resolver: ['127.0.0.1:0'] }, /not a port/],
  [{ resolver: ['udp://127.0.0.1'] }, /takes HOST:PORT/],
  [{ connectTo: ['a.test:443'] }, /HOST1:PORT1:HOST2:PORT2/],
  [{ header: ['A: hush\r\nB: 2'] }, /on one line$/],
  [{ header: ['Content-Length: 1'] }, /cannot set/],
  [{ ca: 'text' }, /no PEM certificate/],
  [{ contact: 'a (b)' }, /--contact/],
  [{ credentials: { TOKEN: 'hush hush' } }, /^TOKEN must hold one token/],
])('refuses %j without repeating a secret', (options, message) => {
  const open = () => new Network(options);
  expect(open).toThrow(UsageError);
  expect(open).toThrow(message);
  expect(open).not.toThrow('hush');
});

it.each([
  ...['0.0.0.0', '0.1.2.3', '10.0.0.1', '100.64.0.1', '127.9.9.9', '169.254.1.1', '172.31.0.1', '192.168.0.1'],
  ...['192.0.0.1', '192.0.2.1', '198.18.0.1', '224.0.0.1', '240.0.0.1', '255.255.255.255'],
  ...['::', '::1', '::7f00:1', '::ffff:10.0.0.1', '::ffff:0:7f00:1', '64:ff9b::a00:1', '64:ff9b:1::1', '2002:7f00:1::'],
  ...['2001::1', '2001:db8::1', 'fc00::1', 'fe80::1', 'fec0::1', 'ff02::1', '4000::1'],
])('classes %s as not public', (address) => {
  expect(nonPublicKind(address)).toMatch(/^[a-z\d-]+$/);
});

it.each(['11.0.0.1', '172.32.0.1', '::ffff:11.0.0.1', '64:ff9b::b00:1', '2a00::1'])(
  'classes %s as public',
  (address) => {
    expect(nonPublicKind(address)).toBeUndefined();
  },
);
