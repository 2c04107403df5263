// Recursive filters and resampling.

import type { Rules } from '../rule.js';

export const FILTERS: Rules = {};
