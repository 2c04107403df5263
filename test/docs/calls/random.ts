import { type SpecialCalls, sample } from '../special-calls.js';

export const CALLS: SpecialCalls = [
  [/^standardGamma$/, { k: 2 }],
  [/^permuted$/, { x: () => sample([9, 9]) }],
  [/^multivariateHypergeometric$/, { colors: () => [30, 20, 10], nsample: 25 }],
  [
    /^multivariateNormal$/,
    {
      mean: () => [0, 1],
      cov: () => [
        [1, 0.5],
        [0.5, 3],
      ],
    },
  ],
  [/^multivariateNormal checkValid$/, { mean: () => [0], cov: () => [[-1]] }],
];
