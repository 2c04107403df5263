// Runs an instruction in one pass with the deferred results that it reads. A result that something
// outside the pass needs too is stored first, so that shared work is not done again and again.

import type { DTypeInfo } from '../../core/dtype.js';
import { isSameView, withoutRepeats } from '../../core/extent.js';
import { viewsBehind } from '../../core/index-map.js';
import type { View } from '../../core/view.js';
import { Chain, FUSED_KERNEL, type Value } from '../chain.js';
import { runEagerly } from '../eager.js';
import type { Kernel } from '../kernel.js';
import { isRepeat, MAX_LEAVES, type Recipe, recipeOf } from './recipe.js';

/** Even a result that is free to compute again is stored once it has more consumers than this. */
const MAX_FREE_CONSUMERS = 4;

let lastPass = 0;

class Pass {
  readonly chain = new Chain();
  /** The stored arrays that the chain reads. */
  readonly leaves: View[] = [];
  /** The deferred results that it cannot absorb. If there are any, the chain is of no use. */
  readonly obstacles: View[] = [];
  readonly #id = ++lastPass;
  readonly #size: number;
  readonly #known: View[] = [];
  readonly #values: Value[] = [];

  /** The pass computes `size` elements, from `inputs`. */
  constructor(size: number, inputs: readonly View[]) {
    this.#size = size;
    this.#claim(inputs);
  }

  /** Finds the deferred results all of whose consumers are in this pass. */
  #claim(inputs: readonly View[]): void {
    for (let at = 0; at < inputs.length; at++) {
      const recipe = recipeOf(inputs[at]);
      if (recipe === undefined || isRepeat(inputs, at)) continue;
      if (recipe.pass !== this.#id) recipe.consumersInPass = 0;
      recipe.pass = this.#id;
      if (++recipe.consumersInPass === recipe.consumers) this.#claim(recipe.inputsNow());
    }
  }

  /** `reads` are the parts of the inputs that the pass needs, in the pass's own shape. */
  step(kernel: Kernel, dtype: DTypeInfo, inputs: readonly View[], reads: readonly View[]): Value {
    const values: Value[] = new Array(inputs.length);
    for (let at = 0; at < inputs.length; at++) values[at] = this.#valueOf(inputs[at], reads[at]);
    return this.chain.step(kernel, dtype, values);
  }

  #valueOf(input: View, read: View): Value {
    const known = this.#known;
    for (let at = 0; at < known.length; at++) {
      if (known[at].storage === read.storage && isSameView(known[at], read)) {
        return this.#values[at];
      }
    }
    const recipe = recipeOf(read);
    let value = recipe && this.#mayAbsorb(input, recipe) ? this.#absorb(read, recipe) : undefined;
    if (value === undefined) {
      (recipe ? this.obstacles : this.leaves).push(read);
      value = this.chain.input();
    }
    known.push(read);
    this.#values.push(value);
    return value;
  }

  #mayAbsorb(input: View, recipe: Recipe): boolean {
    const { consumers } = recipe;
    // Two views of one result, as in `d[1:] - d[:-1]`, would each compute it.
    const isOurs =
      recipe.pass === this.#id &&
      recipe.consumersInPass === consumers &&
      (consumers === 1 || isSameView(input, recipe.output));
    if (isOurs || (consumers <= MAX_FREE_CONSUMERS && recipe.isFree)) return true;
    return recipe.grantsPart(this.#size);
  }

  /** Computes the elements of `read` in the chain, unless some would be computed several times. */
  #absorb(read: View, recipe: Recipe): Value | undefined {
    const { kernel, output } = recipe;
    if (read.size < this.#size || read.size > output.size) return undefined;
    const inputs = recipe.inputsNow();
    if (isSameView(read, output)) return this.step(kernel, read.dtype, inputs, inputs);
    const reads = withoutRepeats(read) === read && viewsBehind(read, output, inputs);
    return reads ? this.step(kernel, read.dtype, inputs, reads) : undefined;
  }
}

/**
 * The chain for an elementwise instruction and the deferred results behind it, and the arrays that
 * the chain reads. Nothing if there are no such results that it can absorb.
 */
export function fuseInputs(
  kernel: Kernel,
  { size, dtype }: Pick<View, 'size' | 'dtype'>,
  inputs: readonly View[],
): { chain: number[]; leaves: View[] } | undefined {
  while (inputs.some(recipeOf)) {
    const pass = new Pass(size, inputs);
    const result = pass.step(kernel, dtype, inputs, inputs);
    const obstacles = pass.leaves.length > MAX_LEAVES ? inputs : pass.obstacles;
    if (obstacles.length === 0) {
      return { chain: pass.chain.encode([result]), leaves: pass.leaves };
    }
    // That may release arrays which the chain reads, so it is then built again.
    for (const view of obstacles) if (recipeOf(view)) view.storage.evaluate();
  }
  return undefined;
}

/** Runs an elementwise instruction now. The elements of its output must not be under a loan. */
export function runPass(kernel: Kernel, output: View, inputs: readonly View[]): void {
  const fused = fuseInputs(kernel, output, inputs);
  if (fused === undefined) runEagerly(kernel, [output], inputs);
  else runEagerly(FUSED_KERNEL, [output], fused.leaves, fused);
}
