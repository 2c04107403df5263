import type { DType } from '../../../types/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { quotientOf, workingFloat } from '../../core/promotion.js';
import { sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { reducedShape, withKeptAxes } from '../../primitives/reductions/define.js';
import { scalarView } from '../../primitives/support/constants.js';
import { toRows, writeRows } from '../../primitives/support/rows.js';
import { reshaped } from '../../primitives/support/views.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { produce } from '../support/output.js';
import { type Reduction, type ReductionOptions, toReduction } from '../support/reduction.js';
import { type FloatResult, type LaneOptions, lanesOf, mapLanes } from './lanes.js';

export type Softmax = <X extends ArrayLike, O extends DType = FloatResult<X>>(
  x: X,
  axisOrOptions?: AxisOr<LaneOptions<O>>,
  options?: AfterAxis<LaneOptions<O>>,
) => NDArray<NoInfer<O>>;

const LOGSUMEXP = kernel('logsumexp');

/** The longest lane that the kernels for channels take, and the fewest lanes that fill their vectors. */
const MAX_CHANNELS = 32;
const MIN_PIXELS = 16;

/** The array as `[images, channels, pixels]`, if its lanes are those channels and it needs no copy. */
function asChannels(source: View, { axes, count }: Reduction): View | undefined {
  if (axes.length !== 1 || axes[0] === source.rank - 1 || count > MAX_CHANNELS) return undefined;
  if (source.dtype !== workingFloat(source.dtype) || !source.isDense()) return undefined;
  const pixels = sizeOf(source.shape.slice(axes[0] + 1));
  if (pixels < MIN_PIXELS) return undefined;
  return source.reshape([sizeOf(source.shape.slice(0, axes[0])), count, pixels]);
}

function softmaxOp(name: string): Softmax {
  const rowKernel = kernel(name);
  const channelKernel = kernel(`${name}.channels`);
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<LaneOptions>,
      options?: AfterAxis<LaneOptions>,
    ): NDArray => {
      const { axis, out } = readAxisOptions<LaneOptions>(axisOrOptions, options, ['axis', 'out']);
      const source = toView(x);
      const lanes = lanesOf(source, axis);
      const channels = asChannels(source, lanes);
      if (channels === undefined) return mapLanes(rowKernel, source, lanes, out);
      return produce(out, source.shape, source.dtype, 'dense', (target) =>
        emit(channelKernel, [reshaped(target, channels.shape)], [channels]),
      );
    },
  ) as Softmax;
}

/**
 * `exp(x) / sum(exp(x))` along the last axis, without overflow. `-Infinity` masks an element; a
 * lane that is all masked, or that holds NaN or `Infinity`, gives NaN.
 * @example nd.softmax([1000, 1000, -Infinity]) // => [0.5, 0.5, 0]
 */
export const softmax = softmaxOp('softmax');

/**
 * `log(softmax(x))` along the last axis, accurate even where the softmax rounds to 0 or 1.
 * @example nd.logSoftmax([0, -1000]) // => [0, -1000]
 */
export const logSoftmax = softmaxOp('logSoftmax');

/**
 * `log(sum(exp(x)))`, without overflow. Like other reductions, it takes all axes by default.
 * @example nd.logsumexp([[1000, 0], [-Infinity, -Infinity]], 1) // => [1000, -Infinity]
 */
export const logsumexp = op(
  'logsumexp',
  <X extends ArrayLike, O extends DType = FloatResult<X>>(
    x: X,
    axisOrOptions?: AxisOr<ReductionOptions<O>>,
    options?: AfterAxis<ReductionOptions<O>>,
  ): NDArray<NoInfer<O>> => {
    const given = readAxisOptions<ReductionOptions>(axisOrOptions, options, [
      'axis',
      'keepdims',
      'out',
    ]);
    const source = toView(x);
    const working = workingFloat(source.dtype);
    const reduction = toReduction(source.shape, given.axis, given.keepdims);
    const { axes, count } = reduction;
    const keptShape = reducedShape(source.shape, { axes, keepdims: true });
    const shape = reducedShape(source.shape, reduction);
    return produce(given.out, shape, quotientOf(source.dtype), 'strided', (result) => {
      const target = withKeptAxes(result, reduction);
      // An empty lane sums to 0, as a masked one does.
      const lanes = count > 0 ? source : scalarView(-Infinity, working).broadcastTo(keptShape);
      const input = toRows(lanes, axes, working);
      writeRows(target, axes, (rows) => emit(LOGSUMEXP, [rows], [input]), working);
    });
  },
);
