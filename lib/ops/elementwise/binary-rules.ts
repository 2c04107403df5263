// The binary ops by name, for the type of `broadcastAlong`.

import type { Rule } from '../../../types/promotion.js';
import type { BinaryOp } from './binary.js';

type Exports = typeof import('./arithmetic.js') &
  typeof import('./binary-math.js') &
  typeof import('./bitwise.js') &
  typeof import('./comparison.js') &
  typeof import('./division.js') &
  typeof import('./extrema.js') &
  typeof import('./discrete.js') &
  typeof import('./incomplete-gamma.js') &
  typeof import('./power.js');

export type BinaryRules = {
  [Name in keyof Exports]: Exports[Name] extends BinaryOp<infer R extends Rule> ? R : 'comparison';
};
