import { checkResourceAllowed } from '@modelcontextprotocol/sdk/shared/auth-utils.js';
import { expect, test } from 'vitest';
import { metadataUrlIn } from '../probe/metadata.js';
import { covers } from './authorisation.js';

test.each([
  ['Bearer resource_metadata="https://a.test/m"', 'https://a.test/m'],
  ['Basic realm="x", Bearer error="invalid_token", Resource_Metadata = "https://a.test/m"', 'https://a.test/m'],
  ['Bearer resource_metadata=https://a.test/m, scope="read"', 'https://a.test/m'],
  ['Bearer error_description="see \\"resource_metadata=elsewhere\\""', undefined],
  ['Bearer old_resource_metadata="https://a.test/m"', undefined],
  ['Bearer', undefined],
])('the metadata URL of %s', (challenge, url) => {
  expect(metadataUrlIn(challenge)).toBe(url);
});

test('a resource covers the endpoints that the official client accepts for it', () => {
  const urls = ['', '/', '/mcp', '/mcp/v1', '/mcp2', ':8443/mcp'].map((rest) => `https://a.test${rest}`);
  for (const configuredResource of [...urls, 'https://b.test/mcp']) {
    for (const requestedResource of urls) {
      expect(covers(configuredResource, requestedResource), `${configuredResource} for ${requestedResource}`).toBe(
        checkResourceAllowed({ configuredResource, requestedResource }),
      );
    }
  }
});
