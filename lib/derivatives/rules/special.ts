import type { Rules } from '../rule.js';

export const SPECIAL: Rules = {};
