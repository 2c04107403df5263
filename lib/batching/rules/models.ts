import type { Rules } from '../rule.js';

export const MODELS: Rules = {};
