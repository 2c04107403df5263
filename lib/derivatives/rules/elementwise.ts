// What the rules of the elementwise primitives share.

import type { DTypeInfo } from '../../core/dtype.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { widenHalf } from '../../core/promotion.js';
import { wrap } from '../../memory/scope.js';
import { where } from '../../ops/elementwise/where.js';
import type { ElementwiseAttributes } from '../../primitives/elementwise/define.js';
import { castTo } from '../../primitives/support/copy.js';
import { type Rule, rule, type Saves, type Shares } from '../rule.js';

/** The half types are differentiated in float32, as they are computed. */
export function widened(x: NDArray, dtype: DTypeInfo = viewOf(x).dtype): NDArray {
  return wrap(castTo(viewOf(x), widenHalf(dtype)));
}

/** `pull` gets the cotangent, the inputs that are saved, and the result if that is. */
export function elementwiseRule(
  saves: Saves,
  pull: (g: NDArray, inputs: readonly NDArray[], y: NDArray) => Shares,
): Rule {
  return rule<ElementwiseAttributes>(saves, ({ g, inputs, results: [y], attributes }) =>
    pull(
      widened(g),
      inputs.map((x) => x && widened(x, attributes.dtype)),
      y && widened(y),
    ),
  );
}

/** For a function of one input, whose cotangent needs only that input. */
export const ofInput = (pull: (g: NDArray, x: NDArray) => NDArray): Rule =>
  elementwiseRule([0], (g, [x]) => [pull(g, x)]);

/** The same, where it needs only the result. */
export const ofResult = (pull: (g: NDArray, y: NDArray) => NDArray): Rule =>
  elementwiseRule('results', (g, _, y) => [pull(g, y)]);

/** `g` where the condition holds, and exactly 0 elsewhere, even if `g` is not finite there. */
export const onlyWhere = (condition: NDArray, g: NDArray): NDArray => where(condition, g, 0);

/** The same, where it does not hold. */
export const unless = (condition: NDArray, g: NDArray): NDArray => where(condition, 0, g);
