// Gives the ufuncs their methods, whose code loads when one is first called.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Rule } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { BinaryOp } from '../elementwise/binary.js';
import { type FoldRule, type UfuncKind, ufuncs } from '../elementwise/ufunc.js';
import type { Index } from '../indexing/get-set.js';
import type { AfterAxis, AxisOr } from '../support/axis-options.js';
import type { AccumulateOptions } from './accumulate.js';
import type { Folded } from './foldings.js';
import { type MethodName, makeMethod } from './make-method.js';
import type { ReduceOptions } from './reduce.js';

declare module '../elementwise/ufunc.js' {
  interface Ufunc<R extends Rule> {
    /**
     * Applies the op to every pair of an element of `a` and one of `b`. The result has the axes of
     * `a` and then those of `b`. A scalar is weak, as it is for the op itself.
     * @example nd.subtract.outer([10, 20], [1, 2, 3]) // => [[9, 8, 7], [19, 18, 17]]
     */
    readonly outer: BinaryOp<R>;
  }

  interface Updating {
    /**
     * Combines `values` into the elements of `x` that `x.get(...index)` would read, in place, and
     * returns `x`. An element is updated once for each time that it is named. The values are cast to
     * the dtype of `x` first, and a cast that would change the answer, as of floats to integers, throws.
     * @example nd.add.at(nd.zeros(3), [2, 0, 2], [10, 20, 30]) // => [20, 0, 40]
     * nd.add.at(nd.zeros([2, 2]), [0, 0, 1], [1, 1, 0], 1) // => [[0, 2], [1, 0]]
     */
    readonly at: <X extends NDArray>(x: X, ...args: [...index: Index[], values: ArrayLike]) => X;
  }

  interface FoldingUfunc<R extends Rule, F extends FoldRule = R> {
    /**
     * Combines all the elements along an axis, which is the first by default. `minimum`, `maximum`,
     * `fmin`, `fmax` and `lcm` have no identity, so with no elements or with `where` they need `initial`.
     * @example nd.add.reduce([[1, 2], [3, 4]]) // => [4, 6]
     * nd.gcd.reduce(new Int32Array([12, 18, 27])) // => 3
     */
    readonly reduce: <
      X extends ArrayLike,
      T extends DType = Folded<F, DTypeOf<X>>,
      O extends DType = T,
    >(
      x: X,
      axisOrOptions?: AxisOr<ReduceOptions<O, T>>,
      options?: AfterAxis<ReduceOptions<O, T>>,
    ) => NDArray<NoInfer<O>>;

    /**
     * The running result along an axis, which is the first by default.
     * @example nd.maximum.accumulate([1, 3, 2, 5, 4]) // => [1, 3, 3, 5, 5]
     * nd.fmin.accumulate([NaN, 3, NaN, 2]) // => [NaN, 3, 3, 2]
     */
    readonly accumulate: <
      X extends ArrayLike,
      T extends DType = Folded<F, DTypeOf<X>>,
      O extends DType = T,
    >(
      x: X,
      axisOrOptions?: AxisOr<AccumulateOptions<O, T>>,
      options?: AfterAxis<AccumulateOptions<O, T>>,
    ) => NDArray<NoInfer<O>>;

    /**
     * Reduces the range from each of `indices` to the next, and from the last to the end of the axis.
     * Where the next index is no larger, the result is the one element at the index.
     * @example nd.add.reduceat([1, 2, 3, 4, 5], [0, 2]) // => [3, 12]
     * nd.maximum.reduceat([1, 9, 3, 4], [2, 0, 3]) // => [3, 9, 4]
     */
    readonly reduceat: <
      X extends ArrayLike,
      T extends DType = Folded<F, DTypeOf<X>>,
      O extends DType = T,
    >(
      x: X,
      indices: ArrayLike,
      axisOrOptions?: AxisOr<AccumulateOptions<O, T>>,
      options?: AfterAxis<AccumulateOptions<O, T>>,
    ) => NDArray<NoInfer<O>>;
  }
}

const FOLDING: readonly MethodName[] = ['outer', 'reduce', 'accumulate', 'reduceat'];
const ALL: readonly MethodName[] = [...FOLDING, 'at'];

const METHODS: Readonly<Record<UfuncKind, readonly MethodName[]>> = {
  plain: ['outer'],
  updating: ['outer', 'at'],
  folding: FOLDING,
  extreme: ALL,
  total: ALL,
};

for (const ufunc of ufuncs) {
  for (const key of METHODS[ufunc.kind]) {
    let made: ReturnType<typeof makeMethod> | undefined;
    Reflect.set(ufunc.apply, key, (...args: never[]) => {
      made ??= makeMethod(ufunc, key);
      return made(...args);
    });
  }
}
