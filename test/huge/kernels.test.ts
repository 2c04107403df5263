// Each family of kernels on more than 2^31 elements. They are in one file so that they take turns
// with the memory; see docs/testing.md.

import * as nd from 'stridewise';
import {
  COLUMNS,
  countOf,
  expectElements,
  FAR,
  hugerTest,
  hugeTest,
  matrix,
  PERIOD,
  ROWS,
  ramp,
  SIZE,
  totalOf,
} from './support';

const at = (index: number) => index % PERIOD;
const rowOf = (index: number) => Math.floor(index / COLUMNS);
const numbers = (x: nd.NDArray) => Array.from(x.toTypedArray() as Iterable<number>, Number);

/** Zeros, which take no memory until they are written, but for these. */
function sparse(entries: [index: number, value: number][]): nd.NDArray<'uint8'> {
  const x = nd.zeros(SIZE, { dtype: 'uint8' });
  for (const [index, value] of entries) x.set(index, value);
  return x;
}

describe('elementwise', () => {
  hugeTest('with a reversed operand', () => {
    expectElements(ramp().add(ramp().flip()), SIZE, (i) => (at(i) + at(SIZE - 1 - i)) % 256);
  });
  hugeTest('with a broadcast column, in where', () => {
    const isOdd = nd.arange(ROWS).remainder(2).equal(1).reshape([ROWS, 1]);
    expectElements(nd.where(isOdd, 7, matrix()), SIZE, (i) => (rowOf(i) % 2 ? 7 : at(i)));
  });
  hugeTest('between casts', () => {
    const out = nd.empty(SIZE, { dtype: 'bool' });
    expectElements(nd.greater(ramp(), 99.5, { out }), SIZE, (i) => at(i) > 99.5);
  });
  hugeTest('a cast', () => expectElements(ramp().astype('int8'), SIZE, (i) => (at(i) << 24) >> 24));
  hugerTest('a math function', () => {
    expectElements(ramp().sqrt(), SIZE, (i) => Math.sqrt(at(i)), 0.01);
  });
  hugerTest('a range', () => {
    const range = nd.arange(SIZE, { dtype: 'uint32' });
    expectElements(range, SIZE, (i) => i);
  });
});

describe('copies', () => {
  hugeTest('a transpose', () => {
    expectElements(matrix().T.copy(), SIZE, (i) => at((i % ROWS) * COLUMNS + Math.floor(i / ROWS)));
  });
  hugeTest('channels, split', () => {
    const planes = ramp().reshape([-1, 4]).T.copy();
    expectElements(planes, SIZE, (i) => at((i % (SIZE / 4)) * 4 + Math.floor(i / (SIZE / 4))));
  });
  hugeTest('roll, and back in place', () => {
    const rolled = ramp().roll(FAR + 5);
    expectElements(rolled.get(':'), SIZE, (i) => at((i + SIZE - FAR - 5) % SIZE));
    expectElements(rolled.roll(-FAR - 5, { out: rolled }), SIZE, at);
  });
  hugeTest('roll of short rows', () => {
    const rolled = ramp().reshape([-1, 4]).roll(1, { axis: 1 });
    expectElements(rolled, SIZE, (i) => at(i - (i % 4) + ((i + 3) % 4)));
  });
  hugeTest('tile', () => {
    const repeats = Math.ceil(SIZE / 3);
    expectElements(nd.tile(Uint8Array.of(4, 5, 6), repeats), 3 * repeats, (i) => 4 + (i % 3));
  });
  hugeTest('pad', () => {
    expectElements(nd.pad(ramp(), 9), SIZE + 18, (i) => (i < 9 || i >= SIZE + 9 ? 0 : at(i - 9)));
  });
});

describe('bits', () => {
  hugeTest('packed, and unpacked again', () => {
    const bits = ramp().packbits().unpackbits();
    expectElements(bits, SIZE, (i) => at(i) !== 0);
  });
});

describe('reductions and scans', () => {
  hugeTest('of everything', () => {
    const mean = totalOf((value) => value) / SIZE;
    expect(ramp().sum().toNumber()).toBe(totalOf((value) => value));
    expect(ramp().countNonzero().toNumber()).toBe(SIZE - countOf(0));
    expect(ramp().var().toNumber()).toBeCloseTo(totalOf((value) => (value - mean) ** 2) / SIZE, 6);
  });
  hugeTest('that find one element', () => {
    const x = sparse([[FAR + 3, 9]]);
    expect([x.argmax().item(), x.max().item(), x.any().item()]).toEqual([2147483651n, 9, true]);
  });
  hugeTest('along each axis', () => {
    const upTo = (length: number) => totalOf((value) => value, length);
    expectElements(matrix().sum(1), ROWS, (row) => upTo((row + 1) * COLUMNS) - upTo(row * COLUMNS));
    const columns = sparse([[FAR + 3, 9]]).reshape([ROWS, COLUMNS]);
    expectElements(columns.max(0), COLUMNS, (column) => (column === 3 ? 9 : 0));
  });
  hugeTest('to as many results', () => {
    expectElements(nd.broadcastTo(ramp(), [2, SIZE]).min(0), SIZE, at);
  });
  hugeTest('cumsum', () => {
    const sums = ramp().cumsum({ dtype: 'uint8' });
    expectElements(sums, SIZE, (i) => totalOf((value) => value, i + 1) % 256);
  });
});

describe('indexing', () => {
  hugeTest('take and set at far positions', () => {
    const places = [FAR + 7, 3, SIZE - 1];
    expect(numbers(ramp().take(places))).toEqual(places.map(at));
    const x = sparse([]).set(places, [1, 2, 3]);
    expectElements(x, SIZE, (i) => places.indexOf(i) + 1);
  });
  hugeTest('a gather of rows', () => {
    const rows = matrix().take(nd.arange(ROWS).flip(), { axis: 0 });
    expectElements(rows, SIZE, (i) => at((ROWS - 1 - rowOf(i)) * COLUMNS + (i % COLUMNS)));
  });
  hugeTest('a scatter that combines', () => {
    const x = sparse([]);
    nd.scatter(x, [FAR + 1, FAR + 1], Uint8Array.of(2, 3), { op: 'add', out: x });
    expectElements(x, SIZE, (i) => (i === FAR + 1 ? 5 : 0));
  });
  hugeTest('nonzero', () => {
    const places = [5, FAR, SIZE - 1];
    expect(numbers(nd.flatnonzero(sparse(places.map((index) => [index, 1]))))).toEqual(places);
  });
  hugeTest('a mask that selects as many', () => {
    const mask = nd.ones(SIZE, { dtype: 'bool' }).set(5, false);
    expectElements(ramp().get(mask), SIZE - 1, (i) => at(i < 5 ? i : i + 1));
    expectElements(sparse([]).set(mask, 3), SIZE, (i) => (i === 5 ? 0 : 3));
  });
});

describe('sorting and searching', () => {
  const ends = Array.from({ length: PERIOD }, (_, last) =>
    totalOf((value) => Number(value <= last)),
  );
  const sortedAt = (index: number) => ends.findIndex((end) => index < end);

  hugeTest('sort and searchsorted', () => {
    const sorted = ramp().sort();
    const found = nd.searchsorted(sorted, Uint8Array.of(3, 250), { side: 'right' });
    expect(numbers(found)).toEqual([ends[3], SIZE]);
    expectElements(sorted, SIZE, sortedAt);
  });
  hugeTest('topK', () => {
    const { values, indices } = nd.topK(
      sparse([
        [FAR + 3, 9],
        [4, 8],
      ]),
      2,
    );
    expect([numbers(values), numbers(indices)]).toEqual([
      [9, 8],
      [FAR + 3, 4],
    ]);
  });
  hugeTest('a histogram with as many in one bin', () => {
    const { hist } = nd.histogram(sparse([[FAR + 3, 1]]), { bins: 2, range: [0, 1] });
    expect(numbers(hist)).toEqual([SIZE - 1, 1]);
  });
});

describe('products', () => {
  hugeTest('a dot product', () => {
    const [a, b] = [2, 3].map((value) => nd.broadcastTo(nd.array(value), [SIZE]));
    expect(nd.dot(a, b).item()).toBe(6 * SIZE);
  });
  hugeTest('a matrix and a vector', () => {
    const upTo = (length: number) => totalOf((value) => value, length);
    const sums = nd.matmul(matrix(), nd.ones(COLUMNS, { dtype: 'uint8' }));
    expectElements(sums, ROWS, (row) => (upTo((row + 1) * COLUMNS) - upTo(row * COLUMNS)) % 256);
  });
  hugerTest('a matrix product through BLAS', () => {
    const factor = (length: number) =>
      ramp()
        .get(`:${8 * length}`)
        .astype('float32')
        .reshape([-1, 8]);
    const term = (i: number, k: number) => at(8 * rowOf(i) + k) * at(8 * (i % COLUMNS) + k);
    expectElements(nd.matmul(factor(ROWS), factor(COLUMNS).T), SIZE, (i) =>
      [0, 1, 2, 3, 4, 5, 6, 7].reduce((sum, k) => sum + term(i, k), 0),
    );
  });
});

/** Rows that each start one element further into a short ramp, so they take little memory. */
function windows(rows: number, width: number, dtype: nd.DType): nd.NDArray {
  return nd.slidingWindowView(
    ramp()
      .get(`:${rows + width - 1}`)
      .astype(dtype),
    width,
  );
}

describe('models', () => {
  hugeTest('quantize', () => {
    const values = nd.quantize(windows(ROWS, COLUMNS, 'float32'), { scale: 1, zeroPoint: 2 });
    expectElements(values, SIZE, (i) => at(rowOf(i) + (i % COLUMNS)) + 2);
  });
  hugerTest('softmax', () => {
    const rows = Math.ceil(SIZE / PERIOD);
    const expected = (i: number) =>
      Math.exp(at(Math.floor(i / PERIOD) + i) - 250) * (1 - Math.exp(-1));
    expectElements(windows(rows, PERIOD, 'float32').softmax(), rows * PERIOD, expected, 1e-6);
  });
  hugerTest('cdist', () => {
    const [a, b] = [ROWS, COLUMNS].map((rows) => windows(rows, 1, 'float32'));
    const distances = nd.cdist(a, b, { metric: 'cityblock' });
    expectElements(distances, SIZE, (i) => Math.abs(at(rowOf(i)) - at(i % COLUMNS)));
  });
});

hugerTest('a batch of Fourier transforms', () => {
  const [length, bins] = [64, 33];
  const signals = nd.fft.irfft(windows(SIZE / length, bins, 'complex64'));
  const expected = (i: number) => {
    let sum = 0;
    for (let k = 0; k < length; k++) {
      const amplitude = at(Math.floor(i / length) + Math.min(k, length - k));
      sum += amplitude * Math.cos((2 * Math.PI * k * (i % length)) / length);
    }
    return sum / length;
  };
  expectElements(signals, SIZE, expected, 1e-3);
});

describe('random', () => {
  hugeTest('integers', () => {
    const [whole, pieces] = [1, 1].map((seed) => nd.random.defaultRng(seed));
    const draw = (generator: nd.random.Generator, length: number) =>
      generator.integers(0, 256, length, { dtype: 'uint8' });
    const drawn = draw(whole, SIZE).reshape([ROWS, COLUMNS]);
    for (const row of drawn) {
      expect(nd.scope(() => nd.arrayEqual(row, draw(pieces, COLUMNS)))).toBe(true);
    }
  });
  hugeTest('a permutation of rows', () => {
    const order = numbers(nd.random.defaultRng(1).permutation(ROWS));
    const shuffled = nd.random.defaultRng(1).permutation(matrix());
    expectElements(shuffled, SIZE, (i) => at(order[rowOf(i)] * COLUMNS + (i % COLUMNS)));
  });
});

hugerTest('a convolution', () => {
  const pulse = nd.zeros(SIZE, { dtype: 'float32' }).set(FAR + 3, 5);
  const result = nd.convolve(pulse, Float32Array.of(1, 2), { mode: 'valid' });
  expectElements(result, SIZE - 1, (i) => [5, 10][i - FAR - 2] ?? 0);
});

describe('fused', () => {
  hugeTest('a chain', () => {
    const chain = nd.compile((x) => x.astype('float32').multiply(0.5).add(1).astype('uint8'));
    expectElements(chain(ramp()), SIZE, (i) => Math.floor(at(i) / 2) + 1);
  });
  hugeTest('into a reduction, as a job', async () => {
    const squares = await nd.offload(() => ramp().astype('int32').square().sum());
    expect(squares.toNumber()).toBe(totalOf((value) => value * value));
  });
});

hugeTest('encode and decode', () => {
  expectElements(nd.decode(nd.encode(ramp().flip(), 'npy'), 'npy'), SIZE, (i) => at(SIZE - 1 - i));
});
