import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promoteAll, widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { MULTIPLY } from '../../primitives/elementwise/common.js';
import { scalarView } from '../../primitives/support/constants.js';
import { CAST, densify, FILL } from '../../primitives/support/copy.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { ELEMENTWISE_OPTIONS, type ElementwiseOptions } from '../elementwise/apply.js';
import { sum } from '../reductions/sum-prod.js';
import { any } from '../reductions/truth.js';
import { popOptions, readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requestedDType } from '../support/operands.js';
import { resultOf, toOut } from '../support/output.js';
import { contracted } from './contract.js';
import { planFor, type Step } from './einsum-plan.js';
import { type Selection, selected } from './einsum-selection.js';

const MAX_OPERANDS = 64;

function evaluate(steps: readonly Step[], last: Selection, views: View[], dtype: DTypeInfo): View {
  const sources = views.slice();
  for (const step of steps) {
    const a = selected(sources, step.a);
    if (step.kind === 'sum') {
      const [x, axis] = [wrap(a), step.axes];
      const sums = dtype.kind === 'bool' ? any(x, axis) : sum(x, { axis, dtype: dtype.name });
      sources.push(viewOf(sums));
      continue;
    }
    const { batchRank, summedRank } = step;
    const b = selected(sources, step.b);
    if (summedRank === 0) sources.push(MULTIPLY([a, b], { dtype }));
    else sources.push(contracted({ a, b, batchRank, summedRank }, dtype));
  }
  return selected(sources, last);
}

type Integral<D extends DType> = Exclude<D, `${string}float${string}` | `complex${string}`>;

/** Floats go first, since int8 with uint8 is int16 but float16 holds both. */
type PromoteAll<Xs, Floats extends DType = 'bool', Rest extends unknown[] = []> = Xs extends [
  infer First,
  ...infer Others,
]
  ? [Integral<DTypeOf<First>>] extends [never]
    ? PromoteAll<Others, Promote<Floats, DTypeOf<First>>, Rest>
    : PromoteAll<Others, Floats, [...Rest, First]>
  : Xs extends []
    ? Fold<Rest, Floats>
    : DType;

type Fold<Xs, D extends DType> = Xs extends [infer First, ...infer Others]
  ? Fold<Others, Promote<D, DTypeOf<First>>>
  : D;

export interface Einsum {
  <Xs extends ArrayLike[]>(subscripts: string, ...operands: Xs): NDArray<PromoteAll<Xs>>;
  <Xs extends ArrayLike[], T extends DType = PromoteAll<Xs>, O extends DType = T>(
    subscripts: string,
    ...operandsAndOptions: [...operands: Xs, options: ElementwiseOptions<O, T>]
  ): NDArray<NoInfer<O>>;
}

/**
 * Einstein summation, as NumPy spells it. It contracts a pair at a time through `matmul`, in an
 * order that keeps the partial results small. The result is never a view.
 * @example nd.einsum('ij,j->i', [[1, 2], [3, 4]], [1, 1]) // => [3, 7]
 * nd.einsum('...ii', [[[1, 2], [3, 4]]]) // => [5]
 */
export const einsum = op(
  'einsum',
  (text: unknown, ...rest: unknown[]): NDArray => {
    const options = popOptions<ElementwiseOptions>(rest);
    const { out, dtype: requested } = readOptions(options, ELEMENTWISE_OPTIONS);
    if (rest.length > MAX_OPERANDS) {
      fail('ERR_ND_ARGUMENT', `takes up to ${MAX_OPERANDS} operands, got ${rest.length}`);
    }
    const views = rest.map((operand) => toView(operand));
    const { shape, steps, result: selection } = planFor(text, views);
    const dtype =
      requested === undefined
        ? promoteAll(views.map((view) => view.dtype))
        : requestedDType(requested, views);
    const target = toOut(out);
    if (selection === undefined) {
      return resultOf(out, FILL([scalarView(0, dtype)], { shape, dtype }, target));
    }
    const result = evaluate(steps, selection, views, widenHalf(dtype));
    // With no steps, the result so far is a view of the operand.
    const needsCopy = target !== undefined || steps.length === 0;
    if (needsCopy) return resultOf(out, CAST([result], { dtype }, target));
    const packed = densify(result, dtype);
    // The reshape gives axes of size 1 the strides that they have in a new array.
    return wrap(shape.includes(1) ? reshaped(packed, shape) : packed);
  },
  Infinity,
) as Einsum;
