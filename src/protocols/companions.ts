import type { Companion } from './protocol.js';

export const COMPANIONS: Companion[] = [];
