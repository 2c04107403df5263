// Values evenly spaced on a logarithmic scale.

import type { DType } from '../../../types/dtype.js';
import type { BinaryResult, Common, Promote } from '../../../types/promotion.js';
import { dtypes, toOptionalDType } from '../../core/dtype.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promoteAll } from '../../core/promotion.js';
import { wrap } from '../../memory/scope.js';
import { CHECK_GEOMETRIC_END } from '../../primitives/creation/log-ranges.js';
import { copyInto } from '../../primitives/support/assign.js';
import { castTo } from '../../primitives/support/copy.js';
import { reshaped, sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { multiply } from '../elementwise/arithmetic.js';
import { divide } from '../elementwise/division.js';
import { log10, sign } from '../elementwise/index.js';
import { power } from '../elementwise/power.js';
import { readOptions, splitOptions, toBoolean, toNumber } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { aroundNewAxis, type LinspaceOptions, linspace } from './ranges.js';

export interface LogspaceOptions<D extends DType = DType> extends LinspaceOptions<D> {
  /** The number that is raised to each power. @default 10 */
  base?: number;
}

export interface Logspace {
  <A extends ArrayLike, B extends ArrayLike, D extends DType = BinaryResult<'quotient', A, B>>(
    start: A,
    stop: B,
    num?: number | bigint,
    options?: LogspaceOptions<D>,
  ): NDArray<NoInfer<D>>;
  <A extends ArrayLike, B extends ArrayLike, D extends DType = BinaryResult<'quotient', A, B>>(
    start: A,
    stop: B,
    options: LogspaceOptions<D>,
  ): NDArray<NoInfer<D>>;
}

export interface Geomspace {
  <A extends ArrayLike, B extends ArrayLike, D extends DType = Promote<Common<A, B>, 'float64'>>(
    start: A,
    stop: B,
    num?: number | bigint,
    options?: LinspaceOptions<D>,
  ): NDArray<NoInfer<D>>;
  <A extends ArrayLike, B extends ArrayLike, D extends DType = Promote<Common<A, B>, 'float64'>>(
    start: A,
    stop: B,
    options: LinspaceOptions<D>,
  ): NDArray<NoInfer<D>>;
}

/**
 * `base` raised to `linspace(start, stop, num)`.
 * @defaultOf dtype That of `start` and `stop`, but float64 for integers
 * @example nd.logspace(0, 3, 4, { base: 2 }) // => [1, 2, 4, 8]
 */
export const logspace = op(
  'logspace',
  (start: ArrayLike, stop: ArrayLike, ...rest: unknown[]): NDArray => {
    const [[num], options] = splitOptions<LogspaceOptions>(rest, 1);
    const {
      base = 10,
      dtype,
      ...spacing
    } = readOptions(options, ['axis', 'base', 'dtype', 'endpoint']);
    const requested = toOptionalDType(dtype);
    const exponents: NDArray = linspace(start, stop, num as number, spacing);
    const values = viewOf(power(toNumber(base, 'base'), exponents, { out: exponents }));
    return wrap(castTo(values, requested ?? values.dtype));
  },
  4,
) as Logspace;

/**
 * `num` (50 by default) values from `start` to `stop`, each a constant multiple of the one before.
 * Neither end may be 0.
 * @defaultOf dtype Double precision: float64 or complex128
 * @example nd.geomspace(1, 1000, 4) // => [1, 10, 100, 1000]
 */
export const geomspace = op(
  'geomspace',
  (start: unknown, stop: unknown, ...rest: unknown[]): NDArray => {
    const [[num], options] = splitOptions<LinspaceOptions>(rest, 1);
    const { axis, dtype, endpoint } = readOptions(options, ['axis', 'dtype', 'endpoint']);
    const requested = toOptionalDType(dtype);
    const ends = [toView(start), toView(stop)];
    for (const end of ends) CHECK_GEOMETRIC_END([end], undefined);
    const working = promoteAll([
      ends[0].dtype,
      ends[1].dtype,
      requested ?? dtypes.bool,
      dtypes.float64,
    ]);
    const [from, to]: NDArray[] = ends.map((end) => wrap(castTo(end, working)));

    // Turned so that it starts on the positive real axis, the sequence has a logarithm.
    const direction: NDArray = sign(from);
    const [low, high]: NDArray[] = [from, to].map((end) => log10(divide(end, direction)));
    const [[first, last], along] = aroundNewAxis(ends, axis);
    const turned: NDArray = logspace(low, high, num as number, { axis, endpoint });
    const values = viewOf(
      multiply(turned, wrap(reshaped(viewOf(direction), first.shape)), { out: turned }),
    );
    const count = values.shape[along];
    if (count > 0) copyInto(sliced(values, along, 0, 1), first);
    if (count > 1 && toBoolean(endpoint, 'endpoint', true)) {
      copyInto(sliced(values, along, count - 1, 1), last);
    }
    return wrap(castTo(values, requested ?? working));
  },
  4,
) as Geomspace;
