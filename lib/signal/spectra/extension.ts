// Samples beyond the ends of a signal, so that what slides along it starts and stops gently.

import type { NDArray } from '../../core/ndarray.js';
import { pad } from '../../ops/shape/pad.js';

export const EXTENSIONS = ['zeros', 'constant', 'even', 'odd'] as const;

/** Zeros, the end sample, a mirror image about it, or that image upside down. */
export type Extension = (typeof EXTENSIONS)[number];

const PADDINGS = {
  zeros: { mode: 'constant' },
  constant: { mode: 'edge' },
  even: { mode: 'reflect' },
  odd: { mode: 'reflect', reflectType: 'odd' },
} as const;

/** Adds `width` samples at each end of the last axis. */
export function extended(x: NDArray, width: number, mode: Extension): NDArray {
  return pad(x, { [x.ndim - 1]: width }, PADDINGS[mode]);
}
