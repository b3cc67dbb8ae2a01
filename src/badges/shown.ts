import { protocolOf } from '../protocols/index.js';

/** Whether an audit looks for badges in a profile's entries. If not, a publisher has nothing to add to them. */
export function showsBadges(profile: string): boolean {
  const protocol = protocolOf(profile);
  return !!(protocol?.showsBadges ?? protocol?.boundTrust);
}
