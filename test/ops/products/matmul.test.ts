// Every path of the native product, on either side of each of its thresholds. The values are small
// integers, so the right answer is exact whatever the order of the sums.

import * as nd from 'stridewise';
import {
  cycle,
  expectArray,
  expectCode,
  expectValues,
  LAYOUTS,
  onEachTeam,
  onEachThreadCount,
  place,
  randomInts,
  toDense,
} from '../../support';

type Sizes = [batch: number, rows: number, depth: number, columns: number];

function integers(shape: number[], seed: number, dtype: nd.DType): nd.NDArray {
  const size = shape.reduce((a, b) => a * b);
  if (dtype === 'bool') return nd.asarray(randomInts(size, 9, seed), { shape }).equal(0);
  const real = nd.asarray(randomInts(size, 7, seed), { shape }).subtract(3);
  if (!dtype.startsWith('complex')) return real.astype(dtype);
  const imaginary = integers(shape, seed + 9, 'int32').multiply({ re: 0, im: 1 });
  return imaginary.add(real).astype(dtype);
}

/** Every term, through elementwise ops, and then their sums. */
function reference(a: nd.NDArray, b: nd.NDArray): nd.NDArray {
  const wide = a.dtype.includes('float') ? 'float32' : a.dtype;
  const terms = a.astype(wide).expandDims(-1).multiply(b.astype(wide).expandDims(-3));
  return (wide === 'bool' ? terms.any(-2) : terms.sum(-2)).astype(a.dtype);
}

function check(a: nd.NDArray, b: nd.NDArray, turn: number): void {
  const expected = toDense(reference(a, b));
  const [left, right] = [toDense(a), toDense(b)];
  const pairs = [
    ['C', 'C'],
    ['F', 'F'],
    [cycle(LAYOUTS, turn), cycle(LAYOUTS, 3 * turn + (turn >> 3) + 1)],
  ] as const;
  for (const [first, second] of pairs) {
    // BLAS must not read what the output held.
    const out = nd.full(expected.shape, /float|complex/.test(a.dtype) ? NaN : 1, {
      dtype: a.dtype,
    });
    nd.matmul(place(left, first).array, place(right, second).array, { out });
    const context = `${left} as ${first} by ${right} as ${second}`;
    expectArray(out, expected, { context, anyZero: true });
  }
}

function checkAll(dtype: nd.DType, all: readonly Sizes[]): void {
  for (const [turn, [batch, rows, depth, columns]] of all.entries()) {
    nd.scope(() => {
      const a = integers(batch === 1 ? [rows, depth] : [batch, rows, depth], turn, dtype);
      const b = integers([batch, depth, columns], turn + 1, dtype);
      check(a, batch === 1 ? b.get(0) : b, turn);
      if (batch === 1) return;
      check(a, b.get(0), turn + 1);
      check(a.get(0), b, turn + 2);
    });
  }
}

const SMALL: Sizes[] = [
  [1, 1, 1, 1],
  [5, 4, 4, 4],
  [3, 2, 5, 4],
  [3, 5, 4, 5],
  [2, 7, 16, 16],
  [2, 3, 17, 16],
  [2, 6, 16, 17],
  [9, 1, 7, 1],
  [9, 1, 8, 1],
  [3, 8, 16, 1],
  [3, 1, 13, 10],
  [3, 4, 4, 8],
  [3, 1, 70, 9],
  [3, 9, 70, 1],
  [1, 9, 1, 35],
  [1, 1, 300, 131],
  [1, 35, 300, 1],
  [40, 1, 270, 1],
];

const LARGE: Sizes[] = [
  [1, 1, 4096, 1],
  [1, 1, 20_001, 1],
  [1, 3, 4097, 1],
  [1, 2049, 9, 1],
  [1, 1, 257, 2],
  [1, 1025, 3, 3],
  [1, 129, 97, 33],
  [1, 5, 96, 257],
];

const KERNEL_DTYPES = [
  ...['bool', 'int8', 'uint16', 'int32', 'uint64'],
  ...['float16', 'bfloat16', 'float32', 'float64', 'complex64', 'complex128'],
] as nd.DType[];

test.each(KERNEL_DTYPES)('%s is right at every size and layout', (dtype) => {
  checkAll(dtype, [...SMALL, ...LARGE]);
});

test.each(KERNEL_DTYPES)('vecdot and vdot of %s are right along rows and columns', (dtype) => {
  const shapes = [
    [3, 7],
    [5, 8],
    [67, 17],
    [2, 4100],
    [2050, 9],
    [9, 260],
  ];
  for (const [turn, shape] of shapes.entries()) {
    const [a, b] = [integers(shape, turn, dtype), integers(shape, turn + 1, dtype)];
    const rows = dtype.startsWith('complex') ? nd.conj(a) : a;
    const expected = reference(rows.expandDims(1), b.expandDims(2)).ravel();
    const shared = reference(rows, b.get(0).expandDims(1)).ravel();
    for (const layout of ['C', 'F', cycle(LAYOUTS, turn + 2)] as const) {
      const [left, right] = [a, b].map((x) => place(toDense(x), layout).array);
      const options = { context: `${shape} as ${layout}`, anyZero: true };
      expectArray(nd.vecdot(left, right), toDense(expected), options);
      expectArray(nd.vecdot(left, right.get(0)), toDense(shared), options);
      expectArray(nd.vdot(left.get(1), right.get(1)), toDense(expected.get(1)), options);
    }
  }
});

test('einsum plans again for other shapes and strides', () => {
  const a = integers([4, 4], 0, 'int32');
  for (const x of [a, a.T, a.get(':2'), a.get('::-1'), a.astype('float32'), a]) {
    expectArray(nd.einsum('ij,jk->ik', x, a), toDense(x.matmul(a)), { anyZero: true });
  }
  expectCode(() => nd.einsum('ij,jk->ik', a.get(':, :2'), a), 'ERR_ND_SHAPE');
});

test.each(KERNEL_DTYPES.slice(1))('cross products of %s are right in every layout', (dtype) => {
  for (const [turn, layout] of LAYOUTS.entries()) {
    const rows = turn === 0 ? 2000 : 5;
    const [a, b] = [integers([rows, 3, 2], turn, dtype), integers([3, 2], turn + 1, dtype)];
    const turned = (x: nd.NDArray, by: number) => nd.roll(x, -by, { axis: -2 });
    const expected = turned(a, 1)
      .multiply(turned(b, 2))
      .subtract(turned(a, 2).multiply(turned(b, 1)));
    const actual = nd.linalg.cross(place(toDense(a), layout).array, b, { axis: -2 });
    expectArray(actual, toDense(expected), { context: layout, anyZero: true });
  }
});

test.each(['int32', 'uint64', 'float32', 'float64'] as const)(
  '%s is right for every tiny shape',
  (dtype) => {
    const sides = [1, 2, 3, 4];
    checkAll(
      dtype,
      sides.flatMap((depth) => sides.map((columns): Sizes => [2, 3, depth, columns])),
    );
    checkAll(
      dtype,
      [5, 6, 7, 8, 9].map((depth) => [2, 3, depth, 1]),
    );
  },
);

test.each(['int8', 'int32', 'int64'] as const)('products of large %s values wrap', (dtype) => {
  const large = (shape: number[], seed: number) =>
    integers(shape, seed, dtype).multiply(37).add(nd.iinfo(dtype).max);
  for (const [rows, depth, columns] of [
    [5, 3, 3],
    [5, 7, 1],
    [3, 200, 1],
    [6, 9, 70],
  ]) {
    check(large([rows, depth], 1), large([depth, columns], 2), rows);
  }
});

test('a bool product stops early only where it has found a true term', () => {
  // Row i is true from depth 7 i on, and never from row 43 on.
  const steps = nd.arange(300).greaterEqual(nd.arange(50).multiply(7).expandDims(1));
  for (const a of [
    steps,
    steps.get(':40'),
    steps.get('::-1'),
    nd.eye(50, { dtype: 'bool' }).repeat(6, { axis: 1 }),
  ]) {
    const all = nd.ones([300, 2], { dtype: 'bool' });
    check(a, all.get(':, :1'), 0);
    check(a, all, 1);
    check(a, a.T, 2);
  }
});

describe('on one to four threads', () => {
  const TEAMS = [2, 3, 4];

  test.each(['float32', 'complex128'] as const)('the pieces of a %s product fit', (dtype) => {
    const shapes = [
      [190, 150, 170],
      [20, 200, 900],
      [21, 9000, 19],
      [900, 300, 1],
      [1, 300, 900],
    ];
    for (const [rows, depth, columns] of shapes) {
      nd.scope(() => {
        const [a, b] = [integers([rows, depth], 1, dtype), integers([depth, columns], 2, dtype)];
        // Freivalds' check, since all the terms would take too long.
        const probe = integers([columns, 1], 3, dtype);
        const expected = toDense(reference(a, reference(b, probe)));
        for (const product of onEachTeam(() => a.matmul(b), TEAMS)) {
          expectArray(reference(product, probe), expected, { anyZero: true });
        }
      });
    }
  });

  test.each([
    [37, 1],
    [150, 16],
    [150, 17],
    [31, 40],
    [32, 40],
    [170, 200],
    [300, 200],
    [40, 5000],
  ])('[%d, %d] times its transpose is exactly symmetric', (rows, depth) => {
    const onThreads = rows * depth > 50_000 ? onEachTeam : onEachThreadCount;
    const gramsOf = (x: nd.NDArray) => onThreads(() => x.matmul(x.T), TEAMS);
    for (const order of ['C', 'F'] as const) {
      const whole = integers([rows, depth], 4, 'float64').copy({ order });
      const expected = toDense(whole.matmul(whole.T.copy()));
      for (const gram of gramsOf(whole)) expectArray(gram, expected, { anyZero: true });
      for (const gram of gramsOf(whole.divide(7).copy({ order })))
        expectArray(gram.T, toDense(gram));
    }
  });
});

test('the thread count does not change a product with a vector', () => {
  const matrix = integers([700, 5000], 5, 'float32').divide(7);
  const [alone, ...others] = onEachTeam(() =>
    [matrix.matmul(matrix.get(0)), matrix.get(':', 0).matmul(matrix)].map(toDense),
  );
  expect(others).toEqual([alone, alone]);
});

test('a long float32 sum does not stall', () => {
  const ones = nd.broadcastTo(nd.ones(1, { dtype: 'float32' }), [2 ** 24 + 1000]);
  expect(ones.matmul(ones).item()).toBe(2 ** 24 + 1000);
});

test('any non-zero byte is true, and many trues do not wrap', () => {
  const flags = nd.frombuffer(new Uint8Array(2 * 256).fill(16), { dtype: 'bool', shape: [2, 256] });
  expect([...flags.matmul(flags.T).data]).toEqual([1, 1, 1, 1]);
  expect([...flags.matmul(flags.get(0)).data]).toEqual([1, 1]);
});

test.each([3, 9, 40])('zero times NaN is NaN, at size %d', (size) => {
  for (const dtype of ['float32', 'complex128'] as const) {
    const [nans, zeros] = [
      nd.full([size, size], NaN, { dtype }),
      nd.zeros([size, size], { dtype }),
    ];
    for (const result of [
      nans.matmul(zeros),
      nans.matmul(zeros.get(0)),
      zeros.get(0).matmul(nans),
    ]) {
      expect(result.equal(result).any().item()).toBe(false);
    }
  }
});

test('out may be an input', () => {
  const x = nd.array([
    [1, 2],
    [3, 4],
  ]);
  expectValues(x.matmul(x, { out: x }), 'float64', [
    [7, 10],
    [15, 22],
  ]);
});

test("a size beyond BLAS's integers is refused", () => {
  const long = nd.broadcastTo(nd.ones(1), [2, 2 ** 31]);
  expectCode(() => long.matmul(long.T), 'ERR_ND_TOO_LARGE');
});

test('info names the BLAS library', () => {
  expect(nd.info().blas).toMatch(
    process.platform === 'darwin' ? /^Accelerate$/ : /^OpenBLAS \d+\.\d+\.\d+/,
  );
});
