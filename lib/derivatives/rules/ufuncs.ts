// Running extremes, and reductions of ranges. The bitwise ones never have floats.

import type { Scalar } from '../../../types/dtype.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { limitOf } from '../../core/scalar.js';
import { withEntry } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { arange } from '../../ops/creation/ranges.js';
import { where } from '../../ops/elementwise/where.js';
import { takeAlongAxis } from '../../ops/indexing/take.js';
import { reduceRangesByPairs } from '../../ops/ufuncs/trees.js';
import { ACCUMULATE, type AccumulateAttributes } from '../../primitives/reductions/accumulate.js';
import type { ReduceatAttributes } from '../../primitives/reductions/reduceat.js';
import { scalarView } from '../../primitives/support/constants.js';
import { applied, type Rules, rule, ZERO } from '../rule.js';
import { widened } from './elementwise.js';

/** Each result comes from the latest element that equals it, as in PyTorch's `cummax`. */
const accumulate = rule<AccumulateAttributes>(
  'all',
  ({ inputs: [x], results: [y], attributes: { axis }, through }) => {
    const column = withEntry(
      x.shape.map(() => 1),
      axis,
      x.shape[axis],
    );
    const places = arange(x.shape[axis], { dtype: 'int64' }).reshape(column);
    const isChosen = x.equal(y).logicalOr(x.isnan().logicalAnd(y.isnan()));
    const sources = applied(ACCUMULATE, [where(isChosen, places, 0)], { axis, combine: 'maximum' });
    return through((values) => takeAlongAxis(widened(values), sources, { axis }));
  },
);

const NEUTRALS = {
  add: 0,
  multiply: 1,
  minimum: Infinity,
  maximum: -Infinity,
  fmin: NaN,
  fmax: NaN,
};

/** Ranges may overlap, so no one scatter is the transpose. The results are made again in steps. */
const reduceat = rule<ReduceatAttributes>(
  'inputs',
  ({ g, inputs: [, starts], attributes, through }) => {
    if (g.size === 0) return [ZERO, ZERO];
    const name = attributes.combine as keyof typeof NEUTRALS;
    const inSteps = (given: NDArray): NDArray => {
      const x = widened(given);
      const { dtype } = viewOf(x);
      const number = NEUTRALS[name];
      const neutral: Scalar = Math.abs(number) === Infinity ? limitOf(dtype, number) : number;
      const combine = (a: NDArray, b: NDArray): NDArray => a[name](b);
      return reduceRangesByPairs(
        combine,
        wrap(scalarView(neutral, dtype)),
        x,
        starts,
        attributes.axis,
      );
    };
    return through(inSteps);
  },
);

export const UFUNCS: Rules = { accumulate, reduceat };
