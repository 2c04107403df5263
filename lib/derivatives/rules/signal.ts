import type { Rules } from '../rule.js';

export const SIGNAL: Rules = {};
