import type { Rules } from '../rule.js';

export const LINALG: Rules = {};
