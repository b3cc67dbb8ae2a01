import { agentroot } from './agentroot/index.js';
import { duadp } from './duadp/index.js';
import { duadpNode } from './duadp-node/index.js';
import type { Protocol } from './kit/protocol.js';

export const PROTOCOLS: Protocol[] = [duadp, agentroot, duadpNode];
