// Sizes on either side of each vector, run, patch and thread threshold, against naive loops.

import * as nd from 'stridewise';
import {
  call,
  cycle,
  Dense,
  type DType,
  expectArray,
  LAYOUTS,
  place,
  placeOut,
  randomInts,
  type Shape,
  sizeOf,
  toDense,
  WRITABLE_LAYOUTS,
} from '../../support';
import * as naive from './naive';

const LENGTHS = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 65, 127, 128, 129, 257];
const LONG = [511, 513, 1025, 2047, 2049, 4095, 4096, 4097, 8193, 16384, 16385, 50_001];
const SHAPES: Shape[] = [
  ...LENGTHS.flatMap((n) => [
    [37, n],
    [n, 70],
  ]),
  ...LONG.flatMap((n, i) => [
    [n, cycle([3, 2, 5, 4], i)],
    [cycle([3, 5, 1], i), n],
  ]),
  [131, 2051],
  [700, 3, 3],
  [5, 1400, 3],
  [3, 3, 700],
  [40, 33, 18],
  [140, 2, 9],
  [3, 50, 2, 7, 2],
];
const DTYPES: DType[] = [
  ...(['float32', 'uint8', 'float64', 'int16', 'float32', 'int64', 'float16', 'int8'] as const),
  ...(['uint32', 'float64', 'uint16', 'int32', 'uint64'] as const),
];

const FOLDS: Record<string, naive.Fold> = {
  sum: naive.total,
  min: naive.smallest,
  max: naive.largest,
  var: naive.variance,
  argmin: naive.indexOfBest(naive.smallest),
  argmax: naive.indexOfBest(naive.largest),
  countNonzero: (slice) => slice.filter((value) => value !== 0).length,
};

const NAN_FOLDS: Record<string, naive.Fold> = {
  sum: naive.total,
  min: naive.smallest,
  argmax: naive.indexOfBest(naive.largest),
  nansum: naive.skippingNaN(naive.total),
  nanmean: naive.skippingNaN((slice) => naive.total(slice) / slice.length),
  nanvar: naive.skippingNaN(naive.variance),
  nanmax: naive.skippingNaN((slice) => (slice.length === 0 ? Number.NaN : naive.largest(slice))),
};

/** Small integers, whose sums are exact in any order, with a few peaks and troughs that tie. */
function valuesFor(shape: Shape, dtype: DType, seed: number): Float64Array {
  const lowest = dtype.startsWith('u') ? 0 : -60;
  const draws = Float64Array.from(randomInts(sizeOf(shape), 100, seed));
  for (const [i, at] of randomInts(8, draws.length, seed + 1).entries())
    draws[at] = i % 2 ? 110 : -9;
  return draws.map((draw) => draw + 9 + lowest);
}

function denseOf(values: ArrayLike<number>, shape: Shape, dtype: DType): Dense {
  return toDense(nd.asarray(Float64Array.from(values), { shape }).astype(dtype));
}

function axesOf(shape: Shape): Shape[] {
  const all = [...shape.keys()];
  const several = shape.length > 2 ? [all.filter((axis) => axis % 2 === 0), [0, 1]] : [];
  return [all, ...all.map((axis) => [axis]), ...several];
}

function checkFolds(
  folds: Record<string, naive.Fold>,
  values: Float64Array,
  dense: Dense,
  turn: number,
): void {
  const { shape } = dense;
  const layouts = ['C', cycle(LAYOUTS.slice(1, 6), turn)] as const;
  const arrays = layouts.map((layout) => place(dense, layout).array);
  for (const axes of axesOf(shape)) {
    const slices = naive.slicesOf(values, shape, axes);
    const kept = shape.filter((_, axis) => !axes.includes(axis));
    const axis = axes.length === shape.length ? null : axes.length === 1 ? axes[0] : axes;
    for (const [name, fold] of Object.entries(folds)) {
      if (name.startsWith('arg') && Array.isArray(axis)) continue;
      const wanted = slices.map(fold);
      for (const [i, x] of arrays.entries()) {
        const result = call(name, x, axis);
        const context = `${name} of ${layouts[i]} ${dense} along ${axes}`;
        const tolerance = /var|mean/.test(name) ? { ulp: 1, rtol: 1e-11 } : {};
        expectArray(result, denseOf(wanted, kept, result.dtype), { context, ...tolerance });
      }
    }
  }
}

test('reductions agree with naive loops', () => {
  for (const [turn, shape] of SHAPES.entries()) {
    const dtype = cycle(DTYPES, turn);
    const values = valuesFor(shape, dtype, turn);
    nd.scope(() => checkFolds(FOLDS, values, denseOf(values, shape, dtype), turn));
  }
});

test('NaN wins or is skipped wherever it lies', () => {
  for (const [turn, shape] of SHAPES.filter((_, i) => i % 3 === 0).entries()) {
    const dtype = cycle(['float32', 'float64'] as const, turn);
    const values = valuesFor(shape, dtype, turn);
    for (const at of [0, ...randomInts(5, values.length, turn), values.length - 1].slice(
      turn % 2,
    )) {
      values[at] = Number.NaN;
    }
    nd.scope(() => checkFolds(NAN_FOLDS, values, denseOf(values, shape, dtype), turn));
  }
});

test('products of powers of two are exact, with a zero or a huge factor anywhere', () => {
  const product: naive.Fold = (slice) => slice.reduce((result, value) => result * value, 1);
  const folds = { prod: product, nanprod: naive.skippingNaN(product) };
  for (const [turn, shape] of SHAPES.filter((_, i) => i % 3 === 1).entries()) {
    const factors = [1, -1, 2, 0.5, 1, 1, 1, 1];
    const values = Float64Array.from(randomInts(sizeOf(shape), 8, turn), (draw) => factors[draw]);
    const [first, second] = randomInts(2, values.length, turn);
    values[first] = 2 ** 100;
    values[second] = cycle([0, 2 ** -100, Number.NaN], turn);
    nd.scope(() => checkFolds(folds, values, denseOf(values, shape, 'float64'), turn));
  }
});

test.each(['float16', 'bfloat16'] as const)('a sum reads every %s value exactly', (dtype) => {
  const bits = Uint16Array.from({ length: 2 ** 16 }, (_, i) => i);
  const every = nd.frombuffer(bits, { dtype, shape: [1, bits.length] });
  const wanted = every.astype('float32').get(0);
  expect(nd.arrayEqual(every.sum({ axis: 0, dtype: 'float32' }), wanted, { equalNan: true })).toBe(
    true,
  );
});

test('cumsum agrees with a naive loop, into any layout', () => {
  for (const [turn, shape] of SHAPES.entries()) {
    const dtype = cycle(DTYPES, turn + 4);
    const values = valuesFor(shape, dtype, turn);
    const dense = denseOf(values, shape, dtype);
    nd.scope(() => {
      for (const axis of shape.keys()) {
        const context = `cumsum of ${dense} along ${axis}`;
        const result = nd.cumsum(place(dense, 'C').array, axis);
        const expected = denseOf(naive.runningSums(values, shape, axis), shape, result.dtype);
        expectArray(result, expected, { context });
        const out = placeOut(expected, cycle(WRITABLE_LAYOUTS, turn + axis));
        nd.cumsum(place(dense, cycle(LAYOUTS, turn)).array, { axis, out: out.array });
        expectArray(out.array, expected, { context });
        out.expectMarginsUnchanged(context);
      }
    });
  }
});

test('one element decides any and all, wherever it lies', () => {
  const size = 300_001;
  for (const at of [0, 127, 4095, 4096, 150_000, size - 1]) {
    const bytes = new Uint8Array(size);
    const flags = nd.frombuffer(bytes, { dtype: 'bool' });
    expect(flags.any().item()).toBe(false);
    bytes[at] = 7;
    const found = [flags.any(), flags.all(), flags.sum(), flags.argmax()].map((x) => x.item());
    expect(found).toEqual([true, false, 1n, BigInt(at)]);
    bytes.fill(2);
    expect(flags.all().item()).toBe(true);
    bytes[at] = 0;
    expect([flags.all().item(), flags.argmin().item()]).toEqual([false, BigInt(at)]);
  }
});

test('narrow integers at their limits do not overflow on the way', () => {
  const limits = { uint8: 255, int8: -128, uint16: 65535, int16: -32768, uint32: 2 ** 32 - 1 };
  for (const [dtype, value] of Object.entries(limits)) {
    const x = nd.full([70_000, 9], value, { dtype: dtype as DType });
    expect(x.sum().item()).toBe(630_000n * BigInt(value));
    expect(x.sum(0).item(8)).toBe(70_000n * BigInt(value));
    expect(x.mean().item()).toBe(value);
  }
});

test('complex sums and extremes span patches', () => {
  const dense = new Dense('complex64', [5000, 3]);
  const parts = dense.lanes as Float32Array;
  parts.set(randomInts(parts.length, 50, 1));
  parts.set([60, 1, 60, 2], 2 * 9001);
  const [re, im] = [0, 1].map((part) =>
    naive.total(Float64Array.from(parts).filter((_, i) => i % 2 === part)),
  );
  for (const layout of LAYOUTS) {
    const x = place(dense, layout).array;
    expect([x.sum().item(), x.nansum().item()]).toEqual([
      { re, im },
      { re, im },
    ]);
    expect([x.max().item(), x.argmax().item()]).toEqual([{ re: 60, im: 2 }, 9002n]);
  }
});

test.each(['complex64', 'complex128'] as const)('%s extremes lie at their indices', (dtype) => {
  const parts = nd.array([0, -0, 1, -1, 1, 2, 2, -2, Infinity, Number.NaN]);
  for (const [turn, shape] of [
    [9, 1],
    [70, 3],
    [5, 4],
    [2, 37],
    [130, 9],
    [3, 4099],
  ].entries()) {
    const draws = randomInts(2 * sizeOf(shape), cycle([10, 8], turn), turn);
    const lanes = parts.take(draws).astype(dtype === 'complex64' ? 'float32' : 'float64');
    const x = nd.frombuffer(lanes.toTypedArray(), { dtype, shape });
    // The index forms refuse a lane with only NaN.
    x.set(0, ':', 1).set(':', 0, 1);
    for (const name of ['min', 'max', 'nanmin', 'nanmax']) {
      for (const axis of [0, 1]) {
        const at = call(name.replace(/m..$/, 'arg$&'), x, { axis, keepdims: true });
        const wanted = toDense(nd.takeAlongAxis(x, at, { axis }));
        const context = `${name} of ${shape} along ${axis}`;
        expectArray(call(name, x, { axis, keepdims: true }), wanted, { context });
      }
    }
  }
});

test('complex sums, variances and running sums are those of their parts', () => {
  for (const [turn, shape] of SHAPES.filter((_, i) => i % 2 === 1).entries()) {
    nd.scope(() => {
      const dtype = cycle(['complex64', 'complex128'] as const, turn);
      const [re, im] = [0, 1].map((part) =>
        nd.asarray(valuesFor(shape, 'int8', turn + part), { shape }),
      );
      const join = (a: nd.NDArray, b: nd.NDArray) => b.multiply({ re: 0, im: 1 }).add(a);
      const x = place(
        toDense(join(re, im).astype(dtype)),
        cycle(['C', 'C', 'F'] as const, turn),
      ).array;
      const isMissing = re.equal(0);
      const holed = x
        .copy()
        .set(isMissing, cycle([{ re: 1, im: Number.NaN }, Number.NaN], turn >> 1));
      const [keptRe, keptIm] = [re, im].map((part) => nd.where(isMissing, Number.NaN, part));
      for (const axis of [null, ...shape.keys()]) {
        const close = { rtol: 1e-6, atol: 0, equalNan: true };
        const same = [
          nd.arrayEqual(x.sum(axis), join(re.sum(axis), im.sum(axis))),
          nd.arrayEqual(x.cumsum(axis), join(re.cumsum(axis), im.cumsum(axis))),
          nd.allclose(x.var(axis), re.var(axis).add(im.var(axis)), close),
          nd.allclose(holed.nanvar(axis), keptRe.nanvar(axis).add(keptIm.nanvar(axis)), close),
          nd.arrayEqual(holed.nansum(axis), join(keptRe.nansum(axis), keptIm.nansum(axis))),
          nd.allclose(holed.nanmean(axis), join(keptRe.nanmean(axis), keptIm.nanmean(axis)), close),
        ];
        expect({ shape, axis, same }).toEqual({ shape, axis, same: same.map(() => true) });
      }
    });
  }
});

test('argmax and argmin of bools find the first flag, whatever its byte', () => {
  for (const [turn, shape] of SHAPES.filter((_, i) => i % 2 === 0).entries()) {
    const draws = randomInts(sizeOf(shape), cycle([3, 200], turn), turn);
    const isRare = turn % 4 < 2;
    const bytes = Uint8Array.from(draws, (draw, i) =>
      (draw === 0) === isRare ? 1 + (i % 255) : 0,
    );
    const dense = new Dense('bool', shape, bytes);
    const values = Float64Array.from(bytes, (byte) => Number(byte > 0));
    nd.scope(() => checkFolds({ argmin: FOLDS.argmin, argmax: FOLDS.argmax }, values, dense, turn));
  }
});
