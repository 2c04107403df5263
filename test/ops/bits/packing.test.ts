import * as nd from 'stridewise';
import {
  Dense,
  type DType,
  expectArray,
  expectValues,
  LAYOUTS,
  onEachTeam,
  onEachThreadCount,
  place,
  placeOut,
  randomDense,
  randomInts,
  replayFamily,
  type Shape,
  sizeOf,
  toDense,
  toNd,
  transposed,
} from '../../support';

replayFamily('bits');

const ORDERS = ['big', 'little'] as const;
type Order = (typeof ORDERS)[number];

const shiftOf = (column: number, order: Order) => (order === 'big' ? 7 - (column % 8) : column % 8);

/** Packs the rows of a matrix, one bit at a time. */
function packed({ shape: [rows, columns], lanes }: Dense, order: Order): Dense {
  const width = Math.ceil(columns / 8);
  const result = new Dense('uint8', [rows, width]);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const bit = lanes[row * columns + column] ? 1 : 0;
      result.bytes[row * width + (column >> 3)] |= bit << shiftOf(column, order);
    }
  }
  return result;
}

function unpacked({ shape: [rows, width], bytes }: Dense, count: number, order: Order): Dense {
  const result = new Dense('uint8', [rows, count]);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < count && column < 8 * width; column++) {
      const byte = bytes[row * width + (column >> 3)];
      result.bytes[row * count + column] = (byte >> shiftOf(column, order)) & 1;
    }
  }
  return result;
}

/** Half of the elements are zero, and the others have one bit set anywhere, even if they are bools. */
function randomFlags(dtype: DType, shape: Shape): Dense {
  const x = new Dense(dtype, shape);
  const size = sizeOf(shape);
  const width = x.bytes.length / size;
  const draws = randomInts(size, 16 * width, size);
  for (let at = 0; at < size; at++) {
    if (draws[at] < 8 * width) x.bytes[at * width + (draws[at] >> 3)] = 1 << (draws[at] % 8);
  }
  return x;
}

describe.each(ORDERS)('in %s order', (bitorder) => {
  test('rows of every length to beyond two vectors are right, and stay inside out', () => {
    for (let count = 1; count <= 137; count++) {
      for (const rows of [1, 2, 70]) {
        const flags = randomFlags('bool', [rows, count]);
        const bytes = randomDense('uint8', [rows, Math.ceil(count / 8)], count);
        const check = (expected: Dense, run: (out: nd.NDArray) => nd.NDArray) => {
          const out = placeOut(expected, 'offset');
          expectArray(run(out.array), expected, { context: `${flags}` });
          out.expectMarginsUnchanged();
        };
        check(packed(flags, bitorder), (out) => toNd(flags).packbits({ axis: 1, bitorder, out }));
        check(unpacked(bytes, count, bitorder), (out) =>
          toNd(bytes).unpackbits({ axis: 1, count, bitorder, out }),
        );
      }
    }
  });

  test.each([
    [1, 1_000_003],
    [3, 333_335],
    [2601, 384],
    [9901, 101],
    [40_001, 3],
  ])('threads may split %i rows of %i anywhere', (rows, count) => {
    const flags = randomFlags('bool', [rows, count]);
    const bytes = packed(flags, bitorder);
    const bits = unpacked(bytes, count, bitorder);
    const [x, y] = [toNd(flags), toNd(bytes)];
    for (const result of onEachTeam(() => x.packbits({ axis: 1, bitorder }))) {
      expectArray(result, bytes);
    }
    for (const result of onEachTeam(() => y.unpackbits({ axis: 1, count, bitorder }))) {
      expectArray(result, bits);
    }
  });
});

test('sizes on either side of where threads begin', () => {
  for (let count = 2 ** 18 - 1; count < 2 ** 20; count += 2 ** 17 + 1) {
    const flags = randomFlags('int8', [1, count]);
    const bytes = packed(flags, 'big');
    const bits = unpacked(bytes, count, 'big');
    onEachThreadCount(() => {
      expectArray(toNd(flags).packbits({ axis: 1 }), bytes);
      expectArray(toNd(bytes).unpackbits({ axis: 1, count }), bits);
    });
  }
});

describe('an array that is large enough to be cut into panels', () => {
  const flip = (x: Dense) => transposed(x, [1, 0]);

  test.each(['bool', 'int16'] as const)('of %s packs in every layout', (dtype) => {
    const flags = randomFlags(dtype, [1031, 1027]);
    const expected = [flip(packed(flip(flags), 'big')), packed(flags, 'big')];
    for (const layout of LAYOUTS) {
      const { array } = place(flags, layout);
      for (const axis of [0, 1]) {
        expectArray(array.packbits({ axis }), expected[axis], { context: `${layout} ${axis}` });
      }
    }
  });

  test.each([21, 35])('unpacks to %i bits along its first axis', (count) => {
    const bytes = randomDense('uint8', [3, 350_003]);
    const expected = flip(unpacked(flip(bytes), count, 'big'));
    expectArray(toNd(bytes).unpackbits({ axis: 0, count }), expected);
  });
});

test('the signs of embeddings are the same deferred, compiled and offloaded', async () => {
  const values = randomDense('float32', [301, 385]);
  const signs = new Dense('bool', values.shape);
  signs.bytes.set(new Float32Array(values.bytes.buffer).map((value) => Number(value > 0)));
  const bytes = packed(signs, 'big');
  const bits = unpacked(bytes, 400, 'big');
  const roundTrip = (embeddings: nd.NDArray) => {
    const codes = nd.packbits(embeddings.greater(0), { axis: 1 });
    return [codes, codes.unpackbits({ axis: 1, count: 400 })];
  };
  const offloaded = (input: nd.NDArray) => nd.offload(() => roundTrip(input));
  const x = toNd(values).copy();
  for (const run of [roundTrip, nd.compile(roundTrip), offloaded]) {
    // Stale ones in the pool would show in any padding that was left unwritten.
    nd.scope(() => nd.evaluate(nd.full([301, 50], 255, { dtype: 'uint8' })));
    expect((await run(x)).map(toDense)).toEqual([bytes, bits]);
  }
});

test('out may overlap the input', () => {
  const bytes = randomDense('uint8', [1, 500]);
  const x = nd.zeros([1, 4000], { dtype: 'uint8' });
  const front = x.get(':, :500');
  front.set('...', toNd(bytes));
  expectArray(front.unpackbits({ axis: 1, out: x }), unpacked(bytes, 4000, 'big'));
  expectArray(x.packbits({ axis: 1, out: x.get(':, 100:600') }), bytes);
});

test('count may be a bigint or an array of rank 0', () => {
  const x = Uint8Array.of(160);
  for (const count of [3n, nd.array(-5)]) {
    expectValues(nd.unpackbits(x, { count: count as never }), 'uint8', [1, 0, 1]);
  }
});
