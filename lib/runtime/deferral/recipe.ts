import { addon } from '../../core/addon.js';
import type { View } from '../../core/view.js';
import type { Kernel } from '../kernel.js';
import { isFreeToRepeat } from '../repeatable.js';
import { Operand } from './operand.js';

/** The most arrays and scalars that one pass reads. One operand is left for its output. */
export const MAX_LEAVES = addon.maxOperands - 1;
/** With their casts, this many fit the addon's longest pipeline. */
const MAX_STEPS = 64;

/** The recipe of the storage behind a view, if it is a result that is yet to be computed. */
export function recipeOf({ storage }: View): Recipe | undefined {
  return (storage as { recipe?: Recipe }).recipe;
}

/** The second `x` in `x * x` costs a pass nothing. */
export function isRepeat(inputs: readonly unknown[], at: number): boolean {
  return at > 0 && inputs[at] === inputs[at - 1];
}

/** What a pass would take on by absorbing every deferred result behind some views. */
interface Load {
  leaves: number;
  steps: number;
}

/**
 * Counts one more consumer of each deferred result among `inputs`. First computes the longest of
 * them, for as long as they would not fit in one pass together.
 */
export function consume(inputs: readonly View[]): Load {
  const load = { leaves: 0, steps: 1 };
  let longest: Recipe | undefined;
  for (let at = 0; at < inputs.length; at++) {
    if (isRepeat(inputs, at)) continue;
    const recipe = recipeOf(inputs[at]);
    load.leaves += recipe?.load.leaves ?? 1;
    load.steps += recipe?.load.steps ?? 0;
    if (recipe && recipe.load.steps > (longest?.load.steps ?? 0)) longest = recipe;
  }
  if (longest !== undefined && (load.leaves > MAX_LEAVES || load.steps > MAX_STEPS)) {
    longest.output.storage.evaluate();
    return consume(inputs);
  }
  for (let at = 0; at < inputs.length; at++) {
    const recipe = recipeOf(inputs[at]);
    if (recipe !== undefined && !isRepeat(inputs, at)) recipe.consumers++;
  }
  return load;
}

/** An elementwise instruction that has been put off. */
export class Recipe {
  readonly kernel: Kernel;
  /** It covers its storage. */
  readonly output: View;
  readonly load: Load;
  /** How many instructions, put off or not, have taken the result as an input. */
  consumers = 0;
  /** The last pass that looked at it, and how many of the consumers are in that pass. */
  pass = 0;
  consumersInPass = 0;
  #partsSize = 0;
  readonly #operands: Operand[];

  constructor(kernel: Kernel, output: View, inputs: readonly View[]) {
    this.kernel = kernel;
    this.output = output;
    this.load = consume(inputs);
    this.#operands = new Array(inputs.length);
    for (let at = 0; at < inputs.length; at++) {
      this.#operands[at] = isRepeat(inputs, at) ? this.#operands[at - 1] : new Operand(inputs[at]);
    }
  }

  /** As they were at the call. They hold until one of them is written. */
  inputsNow(): View[] {
    const operands = this.#operands;
    const inputs: View[] = new Array(operands.length);
    for (let at = 0; at < operands.length; at++) inputs[at] = operands[at].view;
    return inputs;
  }

  /** Whether computing it again takes no longer than reading it back would. */
  get isFree(): boolean {
    const inputs = this.inputsNow();
    return !inputs.some(recipeOf) && isFreeToRepeat(this.kernel, this.output, inputs);
  }

  /**
   * Whether a reader may compute `size` of the elements for itself. Readers of small parts may, until
   * the parts add up to the whole, as the three channels of an image do.
   */
  grantsPart(size: number): boolean {
    if (2 * size > this.output.size) return false;
    this.#partsSize += size;
    return this.#partsSize <= this.output.size;
  }

  /** Gives up its operands. */
  release(): void {
    const operands = this.#operands;
    for (let at = 0; at < operands.length; at++)
      if (!isRepeat(operands, at)) operands[at].release();
  }
}
