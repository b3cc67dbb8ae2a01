import { startPublishers } from './.build/testing/servers/publishers.js';
import { ASSAY, atMost, medians, NO_LIMITS, timed, whole } from './measure.mjs';

export async function cold({ rounds }) {
  const publishers = await startPublishers({ count: 1 });
  try {
    const flags = [...publishers.flags(publishers.nsd.address), ...NO_LIMITS];
    const { floor, check } = await medians(7 * rounds, {
      floor: () => timed(process.execPath, ['-e', '0']),
      check: () => timed(process.execPath, [ASSAY, 'check', publishers.domains[0], ...flags]),
    });
    return [
      {
        work: 'Cold `assay check` of one small publisher',
        measured: `${whole(check.seconds * 1000)} ms`,
        floor: `\`node -e 0\`: ${whole(floor.seconds * 1000)} ms`,
        ...atMost(check.seconds / floor.seconds, 18),
      },
    ];
  } finally {
    await publishers.stop();
  }
}
