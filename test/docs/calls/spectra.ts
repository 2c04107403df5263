import { type SpecialCalls, sample } from '../special-calls.js';

export const CALLS: SpecialCalls = [
  [/^gradient$/, { '...spacings': () => [] }],
  [/^unwrap$/, { x: () => sample([3, 3, 3]).multiply(9) }],
  [/^signal\.getWindow$/, { window: 'hann', length: 8 }],
  [/^signal\.(welch|periodogram|stft)$/, { x: () => sample([2, 2, 700]) }],
  [/^signal\.istft$/, { spectra: () => sample([4, 5, 6]) }],
  [/^signal\.findPeaks$/, { x: () => sample([50]), options: { width: 0 } }],
];
