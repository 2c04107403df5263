import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { CONVOLVE } from '../../primitives/signal/convolve.js';
import { sliced, withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';

export interface ConvolveOptions {
  /**
   * Which results to keep: `'full'` has every overlap, `'same'` as many as the longer input has
   * elements, and `'valid'` only complete overlaps.
   */
  mode?: 'full' | 'same' | 'valid';
  /**
   * `'auto'` sends long float inputs through the FFT, whose error is relative to the largest
   * outputs. `'direct'` keeps small outputs accurate too, in quadratic time.
   * @default 'auto'
   */
  method?: 'auto' | 'direct';
}

export type Convolution = <A extends ArrayLike, V extends ArrayLike>(
  a: A,
  v: V,
  options?: ConvolveOptions,
) => NDArray<Promote<DTypeOf<A>, DTypeOf<V>>>;

const MODES = ['full', 'same', 'valid'] as const;

function toSequence(x: unknown): View {
  const view = toView(x);
  if (view.rank > 1 || view.size === 0) {
    fail('ERR_ND_SHAPE', `needs flat inputs that are not empty, got ${showShape(view.shape)}`);
  }
  return view.rank === 0 ? withNewAxes(view, [0]) : view;
}

function convolution(
  name: 'convolve' | 'correlate',
  usualMode: (typeof MODES)[number],
): Convolution {
  const correlates = name === 'correlate';
  return op(name, (first: unknown, second: unknown, options?: ConvolveOptions): NDArray => {
    const given = readOptions(options, ['mode', 'method']);
    const mode = toChoice(given.mode, 'mode', MODES, usualMode);
    const method = toChoice(given.method, 'method', ['auto', 'direct'], 'auto');
    const a = toSequence(first);
    const v = toSequence(second);
    const dtype = promote(a.dtype, v.dtype);

    const shorter = Math.min(a.size, v.size);
    const longer = Math.max(a.size, v.size);
    // NumPy swaps the inputs of such a correlation and reverses the result, which moves the middle.
    const middle = Math.floor((correlates && v.size > a.size ? shorter : shorter - 1) / 2);
    const [start, length] = {
      full: [0, longer + shorter - 1],
      same: [middle, longer],
      valid: [shorter - 1, longer - shorter + 1],
    }[mode];
    const mayUseFft = method === 'auto' && (dtype.kind === 'float' || dtype.kind === 'complex');
    const taps = correlates ? sliced(v, 0, v.size - 1, v.size, -1) : v;
    return wrap(CONVOLVE([a, taps], { start, length, conjugates: correlates, mayUseFft }));
  }) as Convolution;
}

/**
 * The linear convolution of two sequences.
 * @defaultOf mode 'full'
 * @example nd.convolve([1, 2, 3], [0, 1, 0.5]) // => [0, 1, 2.5, 4, 1.5]
 * nd.convolve([1, 2, 3], [0.5, 0.5], { mode: 'valid' }) // => [1.5, 2.5]
 */
export const convolve = convolution('convolve', 'full');

/**
 * The sums of `a[n + k] * conj(v[n])` for each lag `k`.
 * @defaultOf mode 'valid'
 * @example nd.correlate([1, 2, 3], [0, 1, 0.5]) // => [3.5]
 * nd.correlate([1, 2, 3], [0, 1, 0.5], { mode: 'full' }) // => [0.5, 2, 3.5, 3, 0]
 */
export const correlate = convolution('correlate', 'valid');
