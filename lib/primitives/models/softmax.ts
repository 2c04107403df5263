import { quotientOf, workingFloat } from '../../core/promotion.js';
import { sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { type ReducedAxes, reducedShape, withKeptAxes } from '../reductions/define.js';
import { primitive } from '../support/define.js';
import { mapRows } from '../support/panels.js';
import type { Apply } from '../support/primitive.js';
import { toRows, withFilledLanes, writePacked, writeRows } from '../support/rows.js';

/** The longest lane that the kernels for channels take. */
const MAX_CHANNELS = 32;
/** The fewest lanes that fill the vectors of those kernels. */
const MIN_PIXELS = 16;

/** The array as `[images, channels, pixels]`, if its lanes are those channels and it needs no copy. */
function asChannels(source: View, axes: readonly number[]): View | undefined {
  const axis = axes[0];
  if (axes.length !== 1 || axis === source.rank - 1) return undefined;
  if (source.dtype !== workingFloat(source.dtype) || !source.isDense()) return undefined;
  const { shape } = source;
  const pixels = sizeOf(shape.slice(axis + 1));
  if (shape[axis] > MAX_CHANNELS || pixels < MIN_PIXELS) return undefined;
  return source.reshape([sizeOf(shape.slice(0, axis)), shape[axis], pixels]);
}

/** `axes` are in ascending order. */
function softmax(name: string): Apply<{ axes: readonly number[] }> {
  const rowKernel = kernel(name);
  const channelKernel = kernel(`${name}.channels`);
  return primitive({
    name,
    result: (inputs) => ({ shape: inputs[0].shape, dtype: quotientOf(inputs[0].dtype) }),
    lower(target, inputs, { axes }) {
      const source = inputs[0];
      const channels = asChannels(source, axes);
      if (channels === undefined) {
        const write = (rows: View, input: View): void => emit(rowKernel, [rows], [input]);
        mapRows(target, source, axes, write, workingFloat(source.dtype));
      } else {
        writePacked(target, (packed) =>
          emit(channelKernel, [packed.reshape(channels.shape) as View], [channels]),
        );
      }
    },
  });
}

/** `exp(x) / sum(exp(x))` in each lane. */
export const SOFTMAX = softmax('softmax');

/** `x - log(sum(exp(x)))` in each lane. */
export const LOG_SOFTMAX = softmax('logSoftmax');

const LOGSUMEXP_KERNEL = kernel('logsumexp');

/** `log(sum(exp(x)))` of each lane, which is `-Infinity` for one with no elements. */
export const LOGSUMEXP = primitive<ReducedAxes>({
  name: 'logsumexp',
  result: (inputs, attributes) => ({
    shape: reducedShape(inputs[0].shape, attributes),
    dtype: quotientOf(inputs[0].dtype),
  }),
  lower(target, [source], attributes) {
    const { axes } = attributes;
    const working = workingFloat(source.dtype);
    const input = toRows(withFilledLanes(source, axes, -Infinity, working), axes, working);
    const write = (rows: View): void => emit(LOGSUMEXP_KERNEL, [rows], [input]);
    writeRows(withKeptAxes(target, attributes), axes, write, working);
  },
});
