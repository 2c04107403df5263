import { fail, showShape } from '../../core/errors.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { withEntry } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { BLANK } from '../../primitives/creation/blank.js';
import { resolveIndices } from '../../primitives/indexing/indices.js';
import { REDUCEAT } from '../../primitives/reductions/reduceat.js';
import { scalarView } from '../../primitives/support/constants.js';
import { CAST, castTo } from '../../primitives/support/copy.js';
import type { UfuncInfo } from '../elementwise/ufunc.js';
import { toIndexArray } from '../indexing/positions.js';
import type { AfterAxis, AxisOr } from '../support/axis-options.js';
import { resultOf, toOut } from '../support/output.js';
import { type AccumulateOptions, readAlongAxis } from './accumulate.js';
import { COMBINES, neutralOf, toSteps } from './foldings.js';
import { reduceRangesByPairs } from './trees.js';

export function reduceat(
  ufunc: UfuncInfo,
  x: unknown,
  indices: unknown,
  axisOrOptions?: AxisOr<AccumulateOptions>,
  options?: AfterAxis<AccumulateOptions>,
): NDArray {
  const { source, axis, dtype, out } = readAlongAxis(ufunc, x, axisOrOptions, options);
  const given = toIndexArray(indices, 'indices');
  if (given.rank !== 1) {
    fail('ERR_ND_SHAPE', `indices must have one axis, got shape ${showShape(given.shape)}`);
  }
  const target = toOut(out);
  const starts = resolveIndices(given, source.shape[axis], 'nonNegative', axis);
  const combine = COMBINES[ufunc.name];
  if (combine) {
    return resultOf(out, REDUCEAT([castTo(source, dtype), starts], { axis, combine }, target));
  }
  const shape = withEntry(source.shape, axis, starts.size);
  if (shape.includes(0)) return resultOf(out, BLANK([], { shape, dtype }, target));
  const steps = toSteps(source, dtype);
  const neutral = wrap(scalarView(neutralOf(ufunc.name, dtype), viewOf(steps).dtype));
  const totals = reduceRangesByPairs(ufunc.apply, neutral, steps, wrap(starts), axis);
  return resultOf(out, CAST([viewOf(totals)], { dtype }, target));
}
