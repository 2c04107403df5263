import type { Rules } from '../rule.js';

export const SORTING: Rules = {};
