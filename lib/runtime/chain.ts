// Several elementwise instructions as one, in the format that native/kernels/fusion/chain.h
// describes. `compile` and deferred results both fuse through this.

import type { DTypeInfo } from '../core/dtype.js';
import { COPY_KERNEL, type Kernel, kernel } from './kernel.js';

export const FUSED_KERNEL = kernel<{ chain: number[] }>('fused');

/** In place of an op code: the step only casts. */
const CAST = -1;

/** Names an input of a chain, or the result of a step. */
export type Value = number;

interface Step {
  readonly code: number;
  readonly dtype: DTypeInfo;
  readonly inputs: readonly Value[];
}

export class Chain {
  readonly #steps: Step[] = [];
  #inputCount = 0;

  /** The instruction's next input. */
  input(): Value {
    // Negative for now, since the steps' numbers follow those of all the inputs.
    return ~this.#inputCount++;
  }

  /** The kernel's result, cast to `dtype`. */
  step(stepKernel: Kernel<never>, dtype: DTypeInfo, inputs: readonly Value[]): Value {
    const code = stepKernel === COPY_KERNEL ? CAST : stepKernel.code;
    return this.#steps.push({ code, dtype, inputs }) - 1;
  }

  /** `results` are the values that the instruction's outputs get. */
  encode(results: readonly Value[]): number[] {
    const words: number[] = [];
    for (const result of results) words.push(this.#numberOf(result));
    for (const { code, dtype, inputs } of this.#steps) {
      words.push(code, dtype.code, inputs.length);
      for (const input of inputs) words.push(this.#numberOf(input));
    }
    return words;
  }

  #numberOf(value: Value): number {
    return value < 0 ? ~value : this.#inputCount + value;
  }
}
