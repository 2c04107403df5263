// Small arrays skip the tiling that large ones get, and must come out the same.

import * as nd from 'stridewise';
import { DTYPES, type DType, expectArray, itemSize, randomDense, toDense, toNd } from '../support';

/** Either side of the most elements that run directly, and of the room that its casts have on the stack. */
const SHAPES = [[], [1], [7, 3], [2, 250], [2, 257], [32, 32], [25, 41]];

/** The same values with gaps between them, which always need tiles. */
const spaced = (x: nd.NDArray) => nd.stack([x, x], { axis: -1 }).get('..., 0');

const MIXES: [DType, DType][] = [
  ['bool', 'bool'],
  ['uint8', 'int8'],
  ['float16', 'bfloat16'],
  ['int16', 'float32'],
  ['float32', 'float32'],
  ['float16', 'complex128'],
];

describe.each(['C', 'F'] as const)('in %s order', (order) => {
  const sample = (dtype: DType, shape: number[], seed = 0) =>
    toNd(randomDense(dtype, shape, seed)).copy({ order });

  test.each(MIXES)('%s with %s', (left, right) => {
    for (const shape of SHAPES) {
      const a = sample(left, shape);
      for (const b of [sample(right, shape, 1), sample(right, [], 1)]) {
        for (const apply of [nd.add, nd.logicalAnd]) {
          const expected = apply(spaced(a), b);
          const out = nd.emptyLike(expected, { order });
          expectArray(apply(a, b, { out }), toDense(expected), { context: `${shape}` });
        }
        const sum = nd.add(a, b).copy({ order });
        const expected = toDense(nd.add(spaced(sum), b));
        expectArray(nd.add(sum, b, { out: sum }), expected, { context: `${shape} in place` });
      }
    }
  });

  test('compiled chains of few and of many steps', () => {
    for (const steps of [2, 9, 10, 11, 24]) {
      const chain = (x: nd.NDArray, scale: nd.NDArray) => {
        let y = nd.multiply(x, nd.abs(scale));
        for (let step = 2; step < steps; step++) y = step % 2 ? nd.negative(y) : nd.maximum(y, x);
        return y;
      };
      const scale = nd.array(-1.5);
      for (const shape of SHAPES) {
        const x = sample('float64', shape);
        expectArray(nd.compile(chain)(x, scale), toDense(chain(spaced(x), scale)));
      }
    }
  });
});

test.each(DTYPES)('zeros of %s show nothing of the memory that they reuse', (dtype) => {
  for (const bytes of [16, 1024, 2 ** 14, 2 ** 14 + 16]) {
    nd.full(bytes, 255, { dtype: 'uint8' }).dispose();
    expect(toDense(nd.zeros(bytes / itemSize(dtype), { dtype })).bytes.some(Boolean)).toBe(false);
  }
});
