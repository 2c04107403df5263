import type { FloatDType } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import { dtypes, requireReal } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { range } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { abs, maximum } from '../ops/elementwise/index.js';
import { quantize } from '../ops/models/quantize.js';
import { max } from '../ops/reductions/extrema.js';
import { readOptions, toChoice } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { DIVIDE } from '../primitives/elementwise/common.js';
import { scalarView } from '../primitives/support/constants.js';
import { copyOf } from '../primitives/support/copy.js';
import { permuted } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import type { PackedWeight } from './weight.js';

const PACKED_DTYPES = ['float32', 'float16', 'bfloat16', 'int8'] as const;

type PackedDType = (typeof PACKED_DTYPES)[number];

export interface PackOptions<D extends PackedDType = PackedDType> {
  /**
   * How to store the values. With `'int8'`, each output has a scale, its largest magnitude over 127.
   * @default That of a float weight, or 'float32'
   */
  dtype?: D;
}

/** The dtype that was asked for, or else the default. */
type StoredDType<W, D extends PackedDType> = [D] extends [never]
  ? DTypeOf<W> extends FloatDType
    ? DTypeOf<W>
    : 'float32'
  : D;

/** The smallest normal float32. An output whose weights are all zero gets it. */
const LEAST_SCALE = 2 ** -126;

function toInt8(weight: View): { values: View; scale: NDArray<'float32'> } {
  const { float32 } = dtypes;
  const source = wrap(weight);
  const largest = viewOf(
    max(abs(source, { dtype: 'float32' }), { axis: range(weight.rank).slice(1), initial: 0 }),
  );
  const step = wrap<'float32'>(DIVIDE([largest, scalarView(127, float32)], { dtype: float32 }));
  const scale = maximum(step, LEAST_SCALE) as NDArray<'float32'>;
  return { values: viewOf(quantize(source, { scale, axis: 0, dtype: 'int8' })), scale };
}

/**
 * A weight laid out for `linear`, `conv1d` or `conv2d`, and perhaps stored in fewer bytes. A layer sums
 * in its input's precision, whatever the weight's. Values that are not finite cannot become int8.
 * @example const weight = nd.nn.pack([[1, 127], [-254, 4]], { dtype: 'int8' });
 * weight.scale // => [1, 2]
 * nd.nn.linear([1, 1], weight) // => [128, -250]
 */
export const pack = op(
  'nn.pack',
  <W extends ArrayLike, D extends PackedDType = never>(
    weight: W,
    options?: PackOptions<D>,
  ): PackedWeight<StoredDType<W, NoInfer<D>>> => {
    const { dtype: name } = readOptions(options, ['dtype']);
    const source = toView(weight);
    requireReal(source.dtype, 'the weight');
    const own = source.dtype.kind === 'float' ? source.dtype : dtypes.float32;
    const dtype =
      name === undefined ? own : dtypes[toChoice(name, 'dtype', PACKED_DTYPES, 'float32')];
    if (source.rank < 2 || source.rank > 4) {
      fail('ERR_ND_SHAPE', `a weight has 2 to 4 axes, got shape ${showShape(source.shape)}`);
    }
    // The kernels read each output's taps in turn, and for each tap its inputs.
    const order = [0, ...range(source.rank).slice(2), 1];
    const arranged = permuted(source, order);
    const restored = (values: View): NDArray<StoredDType<W, D>> =>
      wrap(
        permuted(
          values,
          order.map((_, axis) => order.indexOf(axis)),
        ),
      );
    if (dtype !== dtypes.int8) return { values: restored(copyOf(arranged, dtype)) };
    const { values, scale } = toInt8(arranged);
    return { values: restored(values), scale };
  },
);
