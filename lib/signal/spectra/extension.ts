// Samples beyond the ends of a signal, so that what slides along it starts and stops gently.

import type { NDArray } from '../../core/ndarray.js';
import { zeros } from '../../ops/creation/filled.js';
import { concatenate } from '../../ops/shape/join.js';
import { samplesOf } from '../../ops/signal/samples.js';

export const EXTENSIONS = ['zeros', 'constant', 'even', 'odd'] as const;

/** Zeros, the end sample, a mirror image about it, or that image upside down. */
export type Extension = (typeof EXTENSIONS)[number];

/** Adds `width` samples at each end of the last axis, which must be longer than that. */
export function extended(x: NDArray, width: number, mode: Extension): NDArray {
  const axis = x.ndim - 1;
  const last = x.shape[axis] - 1;
  const shape = x.shape.with(axis, width);
  const beyond = (end: number, inside: number): NDArray => {
    if (mode === 'zeros') return zeros(shape, { dtype: x.dtype });
    const edge = samplesOf(x, axis, end, 1);
    if (mode === 'constant') return edge.broadcastTo(shape);
    const image = samplesOf(x, axis, inside, width).flip({ axis });
    return mode === 'even' ? image : edge.multiply(2).subtract(image);
  };
  return width === 0 ? x : concatenate([beyond(0, 1), x, beyond(last, last - width)], axis);
}
