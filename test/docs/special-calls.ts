// What the files in calls/ are written with.
import * as nd from 'stridewise';

export type Arguments = Record<string, unknown>;

/**
 * Other arguments, for a function or for one option of it. `options` are those that it needs. A
 * function in the place of a value makes that value. With `callWith`, the result is a function, which
 * is called with those.
 */
export type SpecialCalls = [RegExp, Arguments][];

/** Values with no symmetry, so that each axis and each order gives a result of its own. */
export const sample = (shape: number[], seed = 1) =>
  nd.random.defaultRng(seed).uniform(0.1, 3, shape);
