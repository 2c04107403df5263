import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import type { Order, Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { RESHAPE_COPY } from '../../primitives/shape/reshape.js';
import { copyOf, densify } from '../../primitives/support/copy.js';
import { reshaped, reversedAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toOptionalBoolean, toOrder } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { inferShape } from '../support/infer-shape.js';

export interface ReshapeOptions {
  /**
   * The order in which elements are read and placed: `'C'` has the last axis fastest, and `'F'` the
   * first.
   * @default 'C'
   */
  order?: Order;
  /**
   * The result's layout in memory, which does not change its values.
   * @default Any that allows a view, or else as `order`
   */
  layout?: Order;
  /**
   * True always copies; false throws where a view is impossible.
   * @default Copies only where needed
   */
  copy?: boolean;
}

export interface FlattenOptions {
  /**
   * The order in which elements are read: `'C'` has the last axis fastest, and `'F'` the first.
   * @default 'C'
   */
  order?: Order;
}

/** Whether `source` can be seen under `shape` without a copy, packed if a layout is given. */
function hasView(source: View, shape: Shape, layout: Order | undefined): boolean {
  const view = source.reshape(shape);
  return view !== undefined && (layout === undefined || view.isDense(layout));
}

/** Reads and places the elements in C order. */
function reshapeView(source: View, shape: Shape, layout?: Order, copy?: boolean): View {
  if (layout === undefined && copy === undefined) return reshaped(source, shape);
  if (copy !== true && hasView(source, shape, layout)) return reshaped(source, shape);
  if (copy === false) {
    const from = `shape ${showShape(source.shape)} with strides ${showShape(source.strides)}`;
    fail('ERR_ND_LAYOUT', `${from} has no such view; leave out copy: false`);
  }
  return RESHAPE_COPY([source], { shape, order: layout });
}

/**
 * The same elements under another shape: a view wherever the strides allow. One size may be -1.
 * Unlike NumPy, an empty array accepts 0 beside -1, which is inferred from the non-zero sizes.
 * @example nd.arange(6).reshape([2, -1]) // => [[0, 1, 2], [3, 4, 5]]
 * nd.arange(6).reshape([2, 3], { order: 'F' }) // => [[0, 2, 4], [1, 3, 5]]
 */
export const reshape = op(
  'reshape',
  <X extends ArrayLike>(x: X, shape: Integers, options?: ReshapeOptions): NDArray<DTypeOf<X>> => {
    const given = readOptions(options, ['order', 'layout', 'copy']);
    const layout = given.layout === undefined ? undefined : toOrder(given.layout, 'layout');
    const copy = toOptionalBoolean(given.copy, 'copy');
    const source = toView(x);
    const sizes = inferShape(shape, source);
    if (toOrder(given.order) === 'C') return wrap(reshapeView(source, sizes, layout, copy));
    // F order is C order with every list of axes reversed.
    const mirrored = layout && (layout === 'C' ? 'F' : 'C');
    return wrap(
      reversedAxes(reshapeView(reversedAxes(source), sizes.toReversed(), mirrored, copy)),
    );
  },
);

function inReadingOrder(x: unknown, options: FlattenOptions | undefined): View {
  const { order } = readOptions(options, ['order']);
  return toOrder(order) === 'C' ? toView(x) : reversedAxes(toView(x));
}

/**
 * The elements as a packed 1-d array: a view if they are already packed in that order.
 * @example nd.ravel([[1, 2], [3, 4]], { order: 'F' }) // => [1, 3, 2, 4]
 */
export const ravel = op(
  'ravel',
  <X extends ArrayLike>(x: X, options?: FlattenOptions): NDArray<DTypeOf<X>> => {
    const source = inReadingOrder(x, options);
    return wrap(reshaped(densify(source), [source.size]));
  },
);

/**
 * The elements as a new 1-d array.
 * @example nd.flatten([[1, 2], [3, 4]]) // => [1, 2, 3, 4]
 */
export const flatten = op(
  'flatten',
  <X extends ArrayLike>(x: X, options?: FlattenOptions): NDArray<DTypeOf<X>> => {
    const source = inReadingOrder(x, options);
    return wrap(reshaped(copyOf(source), [source.size]));
  },
);
