import * as nd from 'stridewise';
import {
  byIndex,
  call,
  Dense,
  DTYPE_PER_SIZE,
  expectArray,
  expectCode,
  expectValues,
  type Layout,
  onEachTeam,
  onEachThreadCount,
  place,
  placeOut,
  randomDense,
  randomInts,
  replayFamily,
  type Shape,
  toNd,
  WRITABLE_LAYOUTS,
} from '../../support';

interface Tables {
  puts: { args: [Dense, Dense, Dense, number | null]; expected: Dense }[];
}

const { puts } = replayFamily<Tables>('indexing').tables;

test.each(WRITABLE_LAYOUTS)('putAlongAxis agrees with NumPy in layout %s', (layout) => {
  for (const { args, expected } of puts) {
    const [x, indices, values] = args.slice(0, 3).map((each) => place(each as Dense, layout));
    expect(nd.putAlongAxis(x.array, indices.array, values.array, args[3])).toBe(x.array);
    expectArray(x.array, expected, { context: `${args}` });
    x.expectMarginsUnchanged();
  }
});

test('take reads only the elements of a sliced view of indices', () => {
  const indices = nd.array([99n, 4n, 99n, 0n, 1n, 99n]);
  const v = [10, 20, 30, 40, 50];
  expectValues(nd.take(v, indices.get('1:4:2')), 'float64', [50, 10]);
  expectValues(nd.take(v, indices.get('3:5')), 'float64', [10, 20]);
});

test('a bad index leaves `out` and the array as they were', () => {
  const target = place(randomDense('float32', [3]), 'C');
  const out = target.array;
  for (const indices of [[0, 1, 5], nd.array([0n, 1n, 5n])]) {
    expectCode(() => nd.take([1, 2, 3], indices, { out }), 'ERR_ND_INDEX');
    expectCode(() => nd.scatter([1, 2, 3], indices, 0, { out }), 'ERR_ND_INDEX');
    expectCode(() => nd.scatter(out, indices, 1, { op: 'add', out }), 'ERR_ND_INDEX');
    expectCode(() => nd.putAlongAxis(out, indices, 0, 0), 'ERR_ND_INDEX');
  }
  expectCode(() => call('putAlongAxis', out, [0], 0), 'ERR_ND_ARGUMENT');
  target.expectUnchanged();
});

test('a bad index is refused wherever it is, for rows of any length and for none', () => {
  for (const row of [[], [0], [3], [40], [100_000]]) {
    const x = nd.zeros([5, ...row], { dtype: 'uint8' });
    for (const at of [0, 3, 17, 18]) {
      for (const bad of [5n, -6n, -(2n ** 63n), 2n ** 63n - 1n]) {
        const indices = nd.full([19], -5n).set(at, bad);
        expect(expectCode(() => x.get(indices), 'ERR_ND_INDEX')).toContain(`index ${bad} is`);
        expectCode(() => x.T.take(indices, { axis: -1 }), 'ERR_ND_INDEX');
        expectCode(() => x.set(indices, 1), 'ERR_ND_INDEX');
      }
    }
    expect(x.any().item()).toBe(false);
  }
});

test('`out` may overlap any input', () => {
  const x = nd.array([2n, 0n, 1n]);
  expectValues(nd.take(x, x, { out: x }), 'int64', [1n, 2n, 0n]);
  expectValues(nd.scatter(x, x, x, { op: 'add', out: x }), 'int64', [1n, 3n, 2n]);
  expectValues(nd.scatter(x, [0], 7, { out: x.flip() }), 'int64', [7n, 3n, 2n]);
});

test('compress as a method takes the condition', () => {
  expectValues(nd.eye(2).compress([false, true], { axis: 0 }), 'float64', [[0, 1]]);
});

function expectTake(x: Dense, count: number, axis: number, layout: Layout = 'C'): void {
  const indices = randomInts(count, x.shape[axis], count);
  const expected = byIndex(x, x.shape.with(axis, count), (index) => {
    index[axis] = indices[index[axis]];
    return index;
  });
  const context = `take ${count} on axis ${axis} of ${x} in layout ${layout}`;
  const out = placeOut(expected, 'offset');
  expectArray(nd.take(place(x, layout).array, indices, { axis, out: out.array }), expected, {
    context,
  });
  out.expectMarginsUnchanged(context);
}

/** Checks `update` and `add` against a loop in C order, where both order and rounding show. */
function expectScatter(shape: Shape, count: number, axis: number, layout: Layout = 'C'): void {
  const x = randomDense('float32', shape);
  const indices = randomInts(count, shape[axis], 1);
  const updates = randomDense('float32', shape.with(axis, count), 2);
  const inner = shape.slice(axis + 1).reduce((size, n) => size * n, 1);
  for (const op of ['update', 'add'] as const) {
    const expected = new Dense('float32', shape, x.bytes.slice());
    const values = expected.lanes as Float32Array;
    (updates.lanes as Float32Array).forEach((update, i) => {
      const slice = (i - (i % inner)) / inner;
      const outer = (slice - (slice % count)) / count;
      const at = (outer * shape[axis] + indices[slice % count]) * inner + (i % inner);
      values[at] = op === 'add' ? values[at] + update : update;
    });
    const target = place(x, layout);
    const context = `${op} ${count} on axis ${axis} of ${x} in layout ${layout}`;
    nd.scatter(target.array, indices, place(updates, layout).array, {
      op,
      axis,
      out: target.array,
    });
    expectArray(target.array, expected, { context });
    target.expectMarginsUnchanged(context);
  }
}

test('rows of every length up to 130 bytes are moved whole', () => {
  for (let length = 1; length <= 130; length++) {
    const x = randomDense('uint8', [5, length]);
    expectTake(x, 11, 0);
    const target = placeOut(x, 'offset');
    target.array.set([4, 3, 2, 1, 0], toNd(x).flipud());
    expectArray(target.array, x, { context: `rows of ${length}` });
    target.expectMarginsUnchanged();
  }
});

test.each(DTYPE_PER_SIZE)('take of %s with short, long and strided inner axes', (dtype) => {
  for (const count of [3, 11, 12]) expectTake(randomDense(dtype, [515, 4]), count, 1);
  for (const length of [31, 32, 100]) {
    for (const layout of ['F', 'reversed', 'stepped'] as const) {
      expectTake(randomDense(dtype, [4, length]), 6, 0, layout);
    }
  }
});

test('take on several threads', () => {
  onEachTeam(() => expectTake(randomDense('float32', [1000]), 300_001, 0), [3]);
  onEachTeam(() => expectTake(randomDense('float32', [100, 129]), 9001, 0), [3]);
  onEachTeam(() => expectTake(randomDense('uint8', [90_001, 3]), 3, 1), [3]);
  for (const length of [16_384, 16_385]) {
    onEachTeam(() => expectTake(randomDense('float32', [3, length]), 17, 0), [3]);
  }
});

test('repeated indices apply in order, in every layout', () => {
  for (const layout of WRITABLE_LAYOUTS) {
    for (const length of [1, 3, 33]) expectScatter([4, length], 300, 0, layout);
    expectScatter([300, 2], 5, 1, layout);
    expectScatter([3, 4, 5], 20, 1, layout);
  }
});

test('repeated indices apply in order on any number of threads', () => {
  onEachTeam(() => expectScatter([7, 129], 9001, 0), [3]);
  onEachTeam(() => expectScatter([601, 5], 500, 1), [3]);
  onEachTeam(() => expectScatter([5], 300_001, 0), [3]);
  onEachTeam(() => expectScatter([2, 16_384], 17, 0), [3]);
  // Rows above 64 KiB are scattered element by element, on one thread.
  onEachThreadCount(() => expectScatter([2, 16_385], 17, 0), [3]);
});

test('sums of narrow floats do not stall', () => {
  const count = 2 ** 24 + 1000;
  const ones = nd.broadcastTo(new Float32Array([1]), [count]);
  const ids = nd.broadcastTo(0n, [count]);
  expectValues(nd.segmentSum(ones, ids, { numSegments: 1 }), 'float32', [count]);
  const half = nd.zeros(1, { dtype: 'float16' });
  expectValues(nd.scatter(half, ids.get(':3000'), 1, { op: 'add', out: half }), 'float16', [3000]);
});

test('a number of segments that no array could have is too large', () => {
  expectCode(() => nd.segmentSum([1], [0], { numSegments: 2 ** 53 }), 'ERR_ND_TOO_LARGE');
});
