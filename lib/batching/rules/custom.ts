// `stopGradient` and `customGrad`.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import type { CustomGradient } from '../../primitives/support/derivatives.js';
import { ON_LAST_AXES, type Rules, rule } from '../rule.js';
import { mapOver } from '../vmap.js';

export const CUSTOM: Rules = {
  stopGradient: ON_LAST_AXES,
  customGradient: rule<CustomGradient>((call) => {
    const ofItem = (cotangents: NDArray[], inputs: NDArray[]): NDArray[] =>
      call.attributes.backward(cotangents.map(viewOf), inputs.map(viewOf)).map(wrap);
    const backward = (cotangents: readonly View[], inputs: readonly View[]): View[] =>
      (mapOver(ofItem, [cotangents.map(wrap), inputs.map(wrap)]) as NDArray[]).map(viewOf);
    return call.apply(call.batches(), { backward });
  }),
};
