/** Packing, unpacking and counting bits. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';

/** @typedef {(point: import('../cells.mjs').Point) => import('../cells.mjs').Job} Describe */

const SIZES = [1, 1e3, 1e5, 1e7];
const STRIDED = ['F', 'offset', 'reversed', 'stepped'];

/** @type {(axis: number | null, columns?: number, bitorder?: 'big' | 'little') => Describe} */
const pack =
  (axis, columns, bitorder = 'big') =>
  ({ size, layout }) => ({
    inputs: { a: { shape: matrix(size, columns), layout, range: [0, 2] } },
    ours: ({ a }) => nd.packbits(a, { axis, bitorder }),
    numpy: `np.packbits(a, ${axis ?? 'None'}, bitorder='${bitorder}')`,
  });

/**
 * The size is that of the result.
 * @type {(axis: number | null, columns?: number, count?: number) => Describe}
 */
const unpack =
  (axis, columns, count) =>
  ({ size, layout }) => ({
    inputs: { a: { shape: matrix(size / 8, columns), layout } },
    ours: ({ a }) => nd.unpackbits(a, { axis, count: count ?? null }),
    numpy: `np.unpackbits(a, ${axis ?? 'None'}, count=${count ?? 'None'})`,
  });

/** @type {Describe} */
const packSigns = ({ size }) => ({
  inputs: { a: { shape: matrix(size, 384) } },
  ours: ({ a }) => nd.packbits(a.greater(0), { axis: 1 }),
  numpy: 'np.packbits(a > 0, axis=1)',
});

/** @type {Describe} */
const countBits = ({ size, layout }) => ({
  inputs: { a: { shape: matrix(size), layout } },
  ours: ({ a }) => nd.bitwiseCount(a),
  numpy: 'np.bitwise_count(a)',
});

/** @type {(dtype: nd.DType, layouts?: string[]) => Parameters<typeof grid>[1]} */
const large = (dtype, layouts = ['C']) => ({ dtypes: [dtype], layouts, sizes: [1e7] });

export default [
  ...grid('packbits', { dtypes: ['bool', 'int32'], sizes: SIZES }, pack(null)),
  ...grid('packbits, little', large('bool'), pack(null, undefined, 'little')),
  ...grid('packbits, rows', large('bool', ['C', ...STRIDED]), pack(1)),
  ...grid('packbits, rows of 5', large('bool'), pack(1, 5)),
  ...grid('packbits, columns', large('bool', ['C', 'F']), pack(0)),
  ...grid('packbits, signs of embeddings', { sizes: [384, 384e3, 200_000 * 384] }, packSigns),
  ...grid('unpackbits', { dtypes: ['uint8'], sizes: SIZES }, unpack(null)),
  ...grid('unpackbits, rows', large('uint8', ['C', ...STRIDED]), unpack(1)),
  ...grid('unpackbits, rows cut to 5', large('uint8'), unpack(1, 1, 5)),
  ...grid('unpackbits, rows padded to 400', large('uint8'), unpack(1, 48, 400)),
  ...grid('unpackbits, columns', large('uint8', ['C', 'F']), unpack(0)),
  ...grid('bitwiseCount', { dtypes: ['uint8', 'uint64'], sizes: SIZES }, countBits),
  ...grid('bitwiseCount', { dtypes: ['bool', 'int16', 'int32', 'int64'], sizes: [1e5] }, countBits),
  ...grid('bitwiseCount', { dtypes: ['uint8'], layouts: STRIDED, sizes: [1e5] }, countBits),
];
