import type { SpecialCalls } from '../special-calls.js';

export const CALLS: SpecialCalls = [
  [/^realIfClose$/, { x: () => [{ re: 1, im: 2.1e-14 }] }],
  [/^ldexp$/, { exponent: 3 }],
];
