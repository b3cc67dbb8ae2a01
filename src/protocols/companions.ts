import { endpoints } from './endpoints/index.js';
import type { Companion } from './protocol.js';

export const COMPANIONS: Companion[] = [endpoints];
