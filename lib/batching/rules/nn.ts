import type { Rules } from '../rule.js';

export const NN: Rules = {};
