// What tells one optimiser from another.

import type { NDArray } from '../core/ndarray.js';

/**
 * Gives the next value of one parameter, and writes to its buffers. All the arrays have one dtype,
 * which is float32 or float64.
 */
export type Update<Buffer extends string> = (
  value: NDArray,
  gradient: NDArray,
  buffers: Readonly<Record<Buffer, NDArray>>,
) => NDArray;

/** A rule is only ever traced, so it must not read values. */
export interface Rule<Buffer extends string = string> {
  /** The arrays that it keeps for each parameter. They start as zeros. */
  readonly buffers: readonly Buffer[];
  /**
   * Works out what all parameters share, in float64, and rounds that with `cast` to their dtype.
   * `step` counts from 1.
   */
  begin(lr: NDArray, step: NDArray, cast: (scalar: NDArray) => NDArray): Update<Buffer>;
}
