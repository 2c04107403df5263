// `stopGradient` and `customGrad`.

import { viewOf } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import type { CustomGradient } from '../../primitives/support/derivatives.js';
import { CONSTANT, type Rules, rule, ZERO } from '../rule.js';

export const CUSTOM: Rules = {
  stopGradient: CONSTANT,
  customGradient: rule<CustomGradient>(
    'all',
    ({ attributes, cotangents, inputs, results, types }) => {
      const given = cotangents.map((g, at) =>
        g ? viewOf(g) : zerosView(types[at].shape, types[at].dtype),
      );
      // With its own results, a second derivative uses `backward` too.
      const known = [...results, ...inputs.slice(attributes.count)].map(viewOf);
      // The function's results depend only on what it has captured, which gets its usual derivative.
      return [...cotangents.map((g) => g ?? ZERO), ...attributes.backward(given, known).map(wrap)];
    },
  ),
};
