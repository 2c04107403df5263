// Several elementwise instructions as one, in the format that native/kernels/fusion/chain.h
// describes. `compile` and deferred results both fuse through this.

import type { DTypeInfo } from '../core/dtype.js';
import { COPY_KERNEL, type Kernel, kernel } from './kernel.js';

export const FUSED_KERNEL = kernel<{ chain: number[] }>('fused');

/** In place of an op code: the step only casts. */
const CAST = -1;

/** Names an input of a chain, or the result of a step. */
export type Value = number;

export class Chain {
  /** For each step: its op code, its dtype's code, how many inputs it has, and those. */
  readonly #steps: number[] = [];
  #stepCount = 0;
  #inputCount = 0;

  /** The instruction's next input. */
  input(): Value {
    // Negative for now, since the steps' numbers follow those of all the inputs.
    return ~this.#inputCount++;
  }

  /** The kernel's result, cast to `dtype`. */
  step(stepKernel: Kernel<never>, dtype: DTypeInfo, inputs: readonly Value[]): Value {
    const steps = this.#steps;
    steps.push(stepKernel === COPY_KERNEL ? CAST : stepKernel.code, dtype.code, inputs.length);
    for (let at = 0; at < inputs.length; at++) steps.push(inputs[at]);
    return this.#stepCount++;
  }

  /** Adds the steps of an encoded chain of one result, with these values as its inputs. */
  include(words: readonly number[], inputs: readonly Value[]): Value {
    const values = [...inputs];
    for (let at = 1; at < words.length; at += 3 + words[at + 2]) {
      const own = words.slice(at + 3, at + 3 + words[at + 2]).map((number) => values[number]);
      this.#steps.push(...words.slice(at, at + 3), ...own);
      values.push(this.#stepCount++);
    }
    return values[words[0]];
  }

  /** `results` are the values that the instruction's outputs get. */
  encode(results: readonly Value[]): number[] {
    const steps = this.#steps;
    const words: number[] = new Array(results.length + steps.length);
    let next = 0;
    for (const result of results) words[next++] = this.#numberOf(result);
    for (let at = 0; at < steps.length; ) {
      const end = at + 3 + steps[at + 2];
      for (let head = 0; head < 3; head++) words[next++] = steps[at++];
      while (at < end) words[next++] = this.#numberOf(steps[at++]);
    }
    return words;
  }

  #numberOf(value: Value): number {
    return value < 0 ? ~value : this.#inputCount + value;
  }
}
