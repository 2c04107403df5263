// Primitives that change no value, and exist for what they tell `grad`.

import type { View } from '../../core/view.js';
import { copyInto } from './assign.js';
import { primitiveOfSeveral, viewPrimitive } from './define.js';

/** A read-only view, through which no gradient flows. */
export const STOP_GRADIENT = viewPrimitive<undefined>({
  name: 'stopGradient',
  lower: (x) => x.readOnly(),
});

export interface CustomGradient {
  /** How many of the inputs are a function's results. The rest are its arguments. */
  readonly count: number;
  /** From a cotangent for each result, and the inputs, to a cotangent for each argument. */
  backward(cotangents: readonly View[], inputs: readonly View[]): View[];
}

/** Copies of a function's results, whose derivative with respect to its arguments is `backward`. */
export const CUSTOM_GRADIENT = primitiveOfSeveral<CustomGradient>({
  name: 'customGradient',
  results: (inputs, { count }) =>
    inputs.slice(0, count).map(({ shape, dtype }) => ({ shape, dtype })),
  lower(targets, inputs) {
    targets.forEach((target, at) => {
      copyInto(target, inputs[at]);
    });
  },
});
