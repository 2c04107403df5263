import type { DType } from '../../../types/dtype.js';
import { toOptionalDType } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import { isNDArray, type NDArray, viewOf } from '../../core/ndarray.js';
import type { Shape } from '../../core/shape.js';
import { op } from '../../runtime/op.js';
import { readOptions, toCount, toList } from '../support/arguments.js';

export interface ExpectOptions<D extends DType = DType> {
  /** The dtype that the array must have. @default Any dtype */
  dtype?: D;
  /** The size of each axis, with `null` where any size will do. @default Any shape */
  shape?: readonly (number | null)[];
}

type Pattern = readonly (number | null)[];

function toPattern(shape: unknown): Pattern {
  if (!Array.isArray(shape)) {
    fail('ERR_ND_ARGUMENT', `shape must be a list of sizes and nulls, got ${show(shape)}`);
  }
  return toList(shape, 'a size', (size, what) => (size === null ? null : toCount(size, what)));
}

function matches(shape: Shape, pattern: Pattern): boolean {
  if (shape.length !== pattern.length) return false;
  return pattern.every((size, axis) => size === null || size === shape[axis]);
}

/**
 * Checks that a value, such as one from a file, is an array of the given dtype and shape. Returns
 * that same array, with the dtype in its type.
 * @example const x = nd.zeros([5, 384], { dtype: 'float32' });
 * nd.expect(x, { dtype: 'float32', shape: [null, 384] }) === x // => true
 * nd.expect(x, { shape: [null, 768] }) // => throws ERR_ND_SHAPE
 */
export const expect = op(
  'expect',
  <X, D extends DType = X extends NDArray<infer Own> ? Own : DType>(
    x: X,
    options?: ExpectOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const given = readOptions(options, ['dtype', 'shape']);
    const dtype = toOptionalDType(given.dtype);
    const pattern = given.shape === undefined ? undefined : toPattern(given.shape);
    if (!isNDArray(x)) fail('ERR_ND_ARGUMENT', `expected an NDArray, got ${show(x)}`);
    const view = viewOf(x);
    if (dtype !== undefined && view.dtype !== dtype) {
      fail('ERR_ND_DTYPE', `expected dtype ${dtype.name}, got ${view.dtype.name}`);
    }
    if (pattern !== undefined && !matches(view.shape, pattern)) {
      const expected = `[${pattern.map(String).join(', ')}]`;
      fail('ERR_ND_SHAPE', `expected shape ${expected}, got ${showShape(view.shape)}`);
    }
    return x as NDArray as NDArray<D>;
  },
);
