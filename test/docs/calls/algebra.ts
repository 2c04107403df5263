import { type SpecialCalls, sample } from '../special-calls.js';

export const CALLS: SpecialCalls = [
  [
    /^(poly\w*|roots|vander)$/,
    { p: () => sample([4]), a: () => sample([4]), b: () => sample([2]) },
  ],
  [/^(poly|polyfit|vander)$/, { x: () => sample([5]), y: () => sample([5], 2) }],
  [/^linalg\.multiDot$/, { arrays: () => [sample([2, 3]), sample([3, 4])] }],
  [/^linalg\.tensor(inv|solve)$/, { x: () => sample([2, 2, 1, 4]), a: () => sample([2, 2, 4]) }],
  [/^linalg\.tensorsolve$/, { b: () => sample([2, 2], 2) }],
  [/^linalg\.svd$/, { x: () => sample([4, 2]) }],
  // Its lower triangle stands for a matrix of rank 1.
  [
    /^linalg\.(svd|matrixRank) hermitian$/,
    {
      x: () => [
        [1, 0],
        [1, 1],
      ],
    },
  ],
];
