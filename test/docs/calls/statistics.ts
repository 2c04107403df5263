import { type SpecialCalls, sample } from '../special-calls.js';

export const CALLS: SpecialCalls = [
  [/^histogram2d$/, { x: () => sample([9]), y: () => sample([9], 2) }],
  [/^histogramdd$/, { sample: () => sample([9, 2]) }],
  [/^setxor1d$/, { a: () => [3, 1, 1, 2], b: () => [2] }],
];
