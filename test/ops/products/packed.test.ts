// The packed product, on either side of each size of its strips, panels and blocks, in every format.
// The values are integers, so the right answer is exact whatever the order of the sums.

import * as nd from 'stridewise';
import {
  cycle,
  expectArray,
  expectSameWhenRecorded,
  LAYOUTS,
  onEachTeam,
  place,
  randomInts,
  replayFamily,
  toDense,
} from '../../support';
import { probe } from '../../support/probe';

replayFamily('narrow_products');

type Sizes = [rows: number, depth: number, columns: number];

/** All 256 bytes, or for a float the integers from -8 to 7. */
function integers(shape: number[], seed: number, dtype: nd.DType): nd.NDArray {
  const size = shape.reduce((a, b) => a * b);
  const isByte = dtype.endsWith('int8');
  const values = nd.asarray(randomInts(size, isByte ? 256 : 16, seed), { shape });
  return values.subtract(isByte ? 0 : 8).astype(dtype);
}

/** int64 products take another kernel. */
const reference = (a: nd.NDArray, b: nd.NDArray) => a.astype('int64').matmul(b.astype('int64'));

const SIZES: Sizes[] = [
  ...[2, 3, 4, 5, 6, 7, 13].map((rows): Sizes => [rows, 17 + rows, 19]),
  ...[2, 4, 8, 9, 16, 17, 32, 33, 48, 63, 64, 65].map((columns): Sizes => [11, 18, columns]),
  [49, 1, 40],
  [33, 384, 34],
  [7, 385, 130],
  [130, 769, 7],
  [3, 1537, 17],
  [505, 400, 9],
  [20, 17, 513],
];

function checkSizes(left: nd.DType, right: nd.DType, dtype: nd.DType, dots: boolean): void {
  for (const [turn, [rows, depth, columns]] of SIZES.entries()) {
    nd.scope(() => {
      const [a, b] = [integers([rows, depth], turn, left), integers([depth, columns], 99, right)];
      const expected = toDense(reference(a, b).astype(dtype));
      const pairs = [
        ['C', 'C'],
        ['C', 'F'],
        ['F', 'C'],
        [cycle(LAYOUTS, turn), cycle(LAYOUTS, 3 * turn + 1)],
      ] as const;
      for (const [first, second] of pairs) {
        const operands = [place(toDense(a), first).array, place(toDense(b), second).array] as const;
        const { result, paths } = probe(() => nd.matmul(...operands, { dtype }), { dots });
        const context = `${[rows, depth, columns]} as ${first} by ${second}`;
        expectArray(result, expected, { context, anyZero: true });
        expect(paths.packedProduct).toBe(1);
      }
    });
  }
}

test.each<nd.DType[]>([
  ['float32', 'float16', 'float32'],
  ['bfloat16', 'float32', 'float32'],
  ['float16', 'float16', 'float16'],
  ['int8', 'float32', 'float32'],
  ['float16', 'uint8', 'float32'],
  ['float32', 'float64', 'float64'],
  ['int16', 'bfloat16', 'float64'],
])('%s by %s as %s', (left, right, dtype) => checkSizes(left, right, dtype, false));

describe.each([false, true])('with dot-product instructions emulated: %s', (dots) => {
  test.each<nd.DType[]>([
    ['int8', 'int8', 'int32'],
    ['int8', 'uint8', 'int32'],
    ['uint8', 'int8', 'int16'],
    ['uint8', 'uint8', 'float64'],
    ['bfloat16', 'bfloat16', 'float32'],
  ])('%s by %s as %s', (left, right, dtype) => checkSizes(left, right, dtype, dots));

  test.each([
    ['int8', -128, 'int8', -128],
    ['uint8', 255, 'int8', -128],
    ['uint8', 255, 'uint8', 255],
  ] as const)('%s %d by %s %d never saturates, nor wraps in a wider dtype', (left, x, right, y) => {
    for (const depth of [32_768, 140_000]) {
      const a = nd.full([2, depth], x, { dtype: left });
      const b = nd.full([depth, 2], y, { dtype: right });
      const sumIn = (dtype: nd.DType) =>
        Number(probe(() => a.matmul(b, { dtype }), { dots }).result.item(3));
      const sum = x * y * depth;
      expect((['int32', 'int64', 'float64'] as const).map(sumIn)).toEqual([sum | 0, sum, sum]);

      const zeroPoint = left === 'int8' ? 127 : 0;
      const scaled = () =>
        nd.quantized.matmul({ values: a, scale: 2, zeroPoint }, { values: b, scale: 0.25 });
      const exact = ((x - zeroPoint) * y * depth) / 2;
      expect(probe(scaled, { dots }).result.item(3) / exact).toBeCloseTo(1, 6);
    }
  });

  test('zero points and scales follow their rows and columns through every block', () => {
    for (const [turn, [rows, depth, columns]] of SIZES.entries()) {
      const types = [cycle(['int8', 'uint8'], turn), cycle(['int8', 'uint8'], turn >> 1)] as const;
      const [a, b] = [
        integers([rows, depth], 1, types[0] as nd.DType),
        integers([columns, depth], 2, types[1] as nd.DType).T,
      ];
      const zeros = [integers([rows, 1], 3, a.dtype), integers([1, columns], 4, b.dtype)];
      const scales = zeros.map((zero) => nd.exp2(zero.remainder(3).astype('float32')));
      const { result } = probe(
        () =>
          nd.quantized.matmul(
            { values: a, scale: scales[0], zeroPoint: zeros[0] },
            { values: b, scale: scales[1], zeroPoint: zeros[1] },
          ),
        { dots },
      );
      const sums = reference(
        a.astype('int32').subtract(zeros[0]),
        b.astype('int32').subtract(zeros[1]),
      );
      const expected = sums.astype('float32').multiply(scales[0]).multiply(scales[1]);
      expectArray(result, toDense(expected), { context: `${[rows, depth, columns]}` });
    }
  });

  test('subnormal bfloat16 factors and products are kept', () => {
    const full = (value: number) => nd.full([40, 40], value, { dtype: 'bfloat16' });
    const productOf = (x: number, y: number) =>
      probe(() => full(x).matmul(full(y), { dtype: 'float32' }), { dots }).result.item(0);
    expect(productOf(2 ** -130, 2 ** 100)).toBe(40 * 2 ** -30);
    expect(productOf(2 ** -70, 2 ** -70)).toBe(40 * 2 ** -140);
  });
});

test.each(['float32', 'float64'] as const)('a long %s operand is read where it lies', (dtype) => {
  const [rows, narrow] = [integers([300, 50], 1, dtype), integers([50, 20], 2, dtype)];
  const expected = reference(rows, narrow).astype(dtype);
  const { result, paths } = probe(() => [rows.matmul(narrow), narrow.T.matmul(rows.T)]);
  expectArray(result[0], toDense(expected), { anyZero: true });
  expectArray(result[1], toDense(expected.T), { anyZero: true });
  expect(paths.packedProduct).toBe(process.platform === 'darwin' ? undefined : 2);
});

test.each<[nd.DType, nd.DType]>([
  ['float16', 'float32'],
  ['bfloat16', 'float64'],
  ['int8', 'float32'],
  ['uint8', 'int32'],
  ['float32', 'float64'],
  ['int16', 'int32'],
  ['bool', 'int16'],
  ['float32', 'complex64'],
])('%s by %s is right for vectors and small matrices, in every layout', (narrow, dtype) => {
  const shapes = [
    [[5], [5]],
    [[9000], [9000]],
    [[70, 37], [37]],
    [[3, 4200], [4200]],
    [[300], [300, 70]],
    [[3], [3, 5000]],
    [
      [3000, 3],
      [3, 3],
    ],
    [
      [700, 2, 4],
      [700, 4, 3],
    ],
    [
      [90, 1, 33],
      [90, 33, 1],
    ],
    [
      [300, 40],
      [40, 30],
    ],
  ];
  for (const [turn, [left, right]] of shapes.entries()) {
    for (const [first, second] of [
      [narrow, dtype],
      [dtype, narrow],
    ]) {
      const make = (shape: number[], as: nd.DType) =>
        integers(shape, turn, 'float32').abs().astype(as);
      const [a, b] = [make(left, first), make(right, second)];
      const expected = toDense(a.astype(dtype).matmul(b.astype(dtype)));
      for (const layout of ['C', 'F', cycle(LAYOUTS, turn + 2)] as const) {
        const [x, y] = [a, b].map((each) => place(toDense(each), layout).array);
        const context = `${first}[${left}] by ${second}[${right}] as ${layout}`;
        expectArray(x.matmul(y), expected, { context, anyZero: true });
      }
    }
  }
});

test.each<[string, (rows: nd.NDArray, queries: nd.NDArray) => nd.NDArray]>([
  ['a vector', (rows, queries) => rows.matmul(queries.get(0))],
  ['a matrix', (rows, queries) => queries.matmul(rows.T)],
  ['vecdot', (rows, queries) => nd.vecdot(rows, queries.get(0))],
  ['tensordot', (rows, queries) => nd.tensordot(rows, queries, { axes: [1, 1] })],
])('%s times narrow rows makes no copy of them', (_, multiply) => {
  for (const dtype of ['float16', 'bfloat16', 'int8'] as const) {
    const [rows, queries] = [integers([4000, 256], 1, dtype), integers([3, 256], 2, 'float32')];
    nd.trim();
    nd.scope(() => void multiply(rows, queries));
    expect(nd.memory().pooledBytes).toBeLessThan(rows.nbytes / 8);
  }
});

test('a widened matrix times its own transpose is exactly symmetric', () => {
  for (const depth of [9, 16, 17]) {
    const x = nd.random.defaultRng(depth).standardNormal([301, depth]).astype('float16');
    const gram = x.matmul(x.T, { dtype: 'float32' });
    expectArray(gram.T, toDense(gram));
  }
});

test('a large scale and a small one do not overflow, in either order', () => {
  const values = nd.ones(100, { dtype: 'int8' });
  const productOf = (a: number, b: number) =>
    nd.quantized.matmul({ values, scale: 2 ** a }, { values, scale: 2 ** b }).item();
  expect([productOf(125, -125), productOf(-125, 125)]).toEqual([100, 100]);
});

test('the thread count changes no bit', () => {
  const a = integers([3, 200, 900], 1, 'float32').divide(7);
  const b = integers([3, 900, 150], 2, 'float16');
  for (const multiply of [() => a.matmul(b), () => a.get(0, ':20').matmul(b.get(0))]) {
    const [alone, ...others] = onEachTeam(multiply, [2, 3, 5]).map(toDense);
    expect(others).toEqual([alone, alone, alone]);
  }
});

test('narrow products compile and offload', async () => {
  const inputs = (seed: number) => [
    integers([30, 40], seed, 'int8'),
    integers([40, 20], 5, 'uint8'),
  ];
  await expectSameWhenRecorded((a, b) => a.matmul(b, { dtype: 'int32' }).add(1), inputs);
  await expectSameWhenRecorded(
    (a, b) => nd.quantized.matmul({ values: a, scale: 0.5 }, { values: b, scale: 2, zeroPoint: 9 }),
    inputs,
  );
});
