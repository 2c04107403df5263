import type { Rules } from '../rule.js';

export const IMAGE: Rules = {};
