import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promoteAll, widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { copyInto } from '../../primitives/support/assign.js';
import { scalarView } from '../../primitives/support/constants.js';
import { densify } from '../../primitives/support/copy.js';
import { allocate } from '../../runtime/emit.js';
import { op } from '../../runtime/op.js';
import { ELEMENTWISE_OPTIONS, type ElementwiseOptions } from '../elementwise/apply.js';
import { sum } from '../reductions/sum-prod.js';
import { any } from '../reductions/truth.js';
import { popOptions, readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requestedDType } from '../support/operands.js';
import { resultOf, targetFor } from '../support/output.js';
import { contractInto, multiplyElementsInto } from './contract.js';
import { planFor, type Selection, type Step } from './einsum-plan.js';

const MAX_OPERANDS = 64;

function evaluate(steps: readonly Step[], last: Selection, views: View[], dtype: DTypeInfo): View {
  const sources = views.slice();
  const resolve = ({ source, shape, strides }: Selection): View =>
    sources[source].restride(shape, strides);
  for (const step of steps) {
    const a = resolve(step.a);
    if (step.kind === 'sum') {
      const [x, axis] = [wrap(a), step.axes];
      const sums = dtype.kind === 'bool' ? any(x, axis) : sum(x, { axis, dtype: dtype.name });
      sources.push(densify(viewOf(sums)));
      continue;
    }
    const { batchRank, summedRank } = step;
    const b = resolve(step.b);
    const target = allocate(step.shape, dtype);
    if (summedRank === 0) multiplyElementsInto(target, dtype, a, b);
    else contractInto(target, { a, b, batchRank, summedRank });
    sources.push(target);
  }
  return resolve(last);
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
    const target = out === undefined ? undefined : targetFor(out, shape, dtype);

    const result =
      selection === undefined
        ? copyInto(allocate(shape, dtype), scalarView(0, dtype))
        : evaluate(steps, selection, views, widenHalf(dtype));
    const isOwn = views.every((view) => view.storage !== result.storage);
    if (target !== undefined) {
      const isRounded = result.dtype === dtype || target.dtype === dtype;
      return resultOf(out, copyInto(target, isRounded ? result : densify(result, dtype)));
    }
    const packed = isOwn ? densify(result, dtype) : copyInto(allocate(shape, dtype), result);
    return wrap(packed.reshape(shape) as View);
  },
  Infinity,
) as Einsum;
