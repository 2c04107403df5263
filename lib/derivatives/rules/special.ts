// The special functions.

import type { Rule, Rules } from '../rule.js';
import { ofInput } from './elementwise.js';

const gaussian = (height: number): Rule =>
  ofInput((g, x) => g.multiply(x.square().negative().exp()).multiply(height));

export const SPECIAL: Rules = {
  erf: gaussian(2 / Math.sqrt(Math.PI)),
  erfc: gaussian(-2 / Math.sqrt(Math.PI)),
};
