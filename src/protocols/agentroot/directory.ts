import { member, textAt } from '../../base/values.js';
import type { Directory } from '../kit/directory.js';

function countAt(json: unknown, name: string): number | undefined {
  const value = member(json, name);
  return typeof value === 'number' ? value : undefined;
}

/** `GET /api/manifests`, at its largest page size. The lowest limit that AgentRoot sets on reads is 60 in 10 seconds. */
export const directory: Directory = {
  rate: 5,
  pathOf: (page) => `/api/manifests?page=${page}&limit=100`,
  pageIn(json) {
    const rows = member(json, 'manifests');
    if (!Array.isArray(rows)) return undefined;
    // No DNS record leads to a manifest that was submitted by URL alone.
    const targets = rows.map(
      (row) =>
        (textAt(row, 'status') === 'unverified' && textAt(row, 'manifest_url')) || (textAt(row, 'domain') ?? '?'),
    );
    return { targets, total: countAt(json, 'total'), pages: countAt(json, 'pages') };
  },
};
