import { endpoints } from './endpoints/index.js';
import type { Companion } from './kit/protocol.js';

export const COMPANIONS: Companion[] = [endpoints];
