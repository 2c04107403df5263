// What the tape keeps of a function's run.

import type { NDArray } from '../../core/ndarray.js';
import type { ArrayType } from '../../primitives/support/primitive.js';
import type { Shares } from '../rule.js';
import type { Saved } from './saved.js';

/** The values that an array had at some time, which depend on what is differentiated. */
export type Variable = ArrayType;

export interface Step {
  /** The public op, for errors. */
  readonly op: string | undefined;
  /** Nothing stands for a constant. */
  readonly inputs: readonly (Variable | undefined)[];
  readonly outputs: readonly (Variable | undefined)[];
  readonly saved: readonly Saved[];
  /** Whether `pull` writes to its cotangent. */
  readonly writesCotangent?: boolean;
  pull(cotangents: readonly (NDArray | undefined)[]): Shares;
}

export function variableLike({ shape, dtype }: ArrayType): Variable {
  return { shape, dtype };
}
