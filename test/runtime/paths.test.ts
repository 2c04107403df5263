// Which path an elementwise op takes, and that every path gives the same bits.

import * as nd from 'stridewise';
import type { Path } from '../../types/addon';
import {
  DTYPES,
  type DType,
  type Layout,
  place,
  placeOut,
  randomDense,
  sameBytes,
  toDense,
  toNd,
} from '../support';
import { addon, evaluated, probe } from '../support/probe';

const sample = (dtype: DType, shape: number[], layout: Layout = 'C', seed = 0) =>
  evaluated(place(randomDense(dtype, shape, seed), layout).array);

/** A chain of `count` steps, none of which the compiler merges with another. */
const chainOf = (count: number) => (x: nd.NDArray) => {
  let y = x;
  for (let step = 0; step < count; step++) y = step % 2 ? nd.sin(y) : nd.cos(y);
  return y;
};

/** The paths that `run` takes, leaving out whether they had steps in registers. */
function pathsOf(run: () => unknown, path?: Path) {
  return { ...probe(run, { path }).paths, registers: undefined };
}

describe('the path that is chosen', () => {
  test.each<[Path, DType, number[], DType, number[]]>([
    ['shortCall', 'float32', [2047], 'float32', [2047]],
    ['shortCall', 'float32', [40, 1], 'float32', [50]],
    ['direct', 'float32', [2048], 'float32', [2048]],
    // A short call has only two strides for each input.
    ['shortCall', 'float32', [2, 3, 4], 'float32', [2, 3, 4]],
    ['joinedRows', 'float32', [2, 3, 4], 'float32', [4]],
    // One kernel needs no tiles at any size, but one with a cast does.
    ['direct', 'float32', [100_000], 'float32', [100_000]],
    ['direct', 'float32', [100_000], 'float32', []],
    ['direct', 'int16', [1024], 'float32', [1024]],
    ['rowByRow', 'int16', [1025], 'float32', [1025]],
    // A short row has fewer than 128 elements,
    ['joinedRows', 'uint8', [50, 127], 'uint8', [127]],
    ['rowByRow', 'uint8', [50, 128], 'uint8', [128]],
    // and fewer than 64 bytes of the widest dtype if its steps run in registers,
    ['joinedRows', 'float32', [150, 15], 'float32', [15]],
    ['rowByRow', 'float32', [150, 16], 'float32', [16]],
    // or 320 for each kernel that reads or writes an operand.
    ['joinedRows', 'int64', [60, 39], 'int64', [60, 1]],
    ['rowByRow', 'int64', [60, 40], 'int64', [60, 1]],
    ['joinedRows', 'int16', [50, 39], 'float64', [39]],
    ['rowByRow', 'int16', [50, 40], 'float64', [40]],
    // A single row has nothing to be joined to.
    ['joinedRows', 'float32', [1, 2, 3], 'float32', [1, 3]],
    ['rowByRow', 'float32', [1, 3], 'float64', [1, 1]],
  ])('is %s for %s %j plus %s %j', (path, left, shape, right, other) => {
    const [a, b] = [sample(left, shape), sample(right, other)];
    expect(pathsOf(() => nd.add(a, b))).toEqual({ [path]: 1 });
  });

  test.each<[Path, Layout, Layout]>([
    ['direct', 'C', 'C'],
    ['direct', 'F', 'F'],
    ['rowByRow', 'F', 'C'],
    ['rowByRow', 'C', 'padded'],
    ['rowByRow', 'padded', 'padded'],
    ['rowByRow', 'reversed', 'reversed'],
  ])('is %s from the layout %s into %s', (path, from, into) => {
    const x = sample('float64', [130, 140], from);
    const out = sample('float64', [130, 140], into);
    expect(pathsOf(() => nd.negative(x, { out }))).toEqual({ [path]: 1 });
  });

  test.each<[Path, number, number]>([
    // There is room for 12 values, two of which are the input and the output,
    ['direct', 10, 8],
    ['rowByRow', 11, 8],
    // and for 16 KB of results between steps.
    ['direct', 5, 512],
    ['rowByRow', 5, 513],
  ])('is %s for a chain of %i steps on %i elements', (path, steps, size) => {
    const x = sample('float64', [size]);
    const compiled = nd.compile(chainOf(steps));
    const { result, paths } = probe(() => compiled(x));
    expect(paths).toEqual({ [path]: 1 });
    expect(sameBytes(toDense(result).bytes, toDense(chainOf(steps)(x)).bytes)).toBe(true);
  });
});

describe('a forced path', () => {
  const [x, row] = [sample('float32', [3, 4, 5]), sample('float32', [5])];

  test.each<[Path, Path, Path]>([
    ['shortCall', 'shortCall', 'joinedRows'],
    ['direct', 'direct', 'joinedRows'],
    ['joinedRows', 'rowByRow', 'joinedRows'],
    ['rowByRow', 'rowByRow', 'rowByRow'],
  ])('%s gives %s for packed operands and %s for a broadcast row', (path, packed, broadcast) => {
    expect(pathsOf(() => nd.add(x, x), path)).toEqual({ [packed]: 1 });
    expect(pathsOf(() => nd.add(x, row), path)).toEqual({ [broadcast]: 1 });
  });

  test('is refused if it has no such name', () => {
    expect(() => probe(() => 0, { path: 'scenic' as Path })).toThrow('no path is named scenic');
  });

  test('is not counted once the probe has stopped', () => {
    probe(() => 0, { path: 'rowByRow' });
    nd.add(x, x);
    expect(addon.testing.stopProbe()).toEqual({ paths: {}, teams: {}, leases: 0 });
  });
});

describe('every path gives the same bits', () => {
  const PATHS: Path[] = ['shortCall', 'direct', 'joinedRows', 'rowByRow'];
  const SHAPES = [[], [7, 3], [5, 131], [41, 67]];
  const LAYOUT_PAIRS: [Layout, Layout][] = [
    ['C', 'C'],
    ['F', 'F'],
    ['F', 'C'],
    ['padded', 'reversed'],
    ['stepped', 'offset'],
  ];

  /** Tries `apply` on many shapes and layouts under each forced path, and lists the paths taken. */
  function compare(left: DType, right: DType, apply: typeof nd.add): Path[] {
    const taken = new Set<string>();
    for (const shape of SHAPES) {
      const column = shape.map((size, axis) => (axis === 0 ? size : 1));
      for (const other of [shape, [], shape.slice(1), column]) {
        const [first, second] = [randomDense(left, shape, 1), randomDense(right, other, 2)];
        // Operands that are already broadcast and packed leave the least for a path to get wrong.
        const whole = nd.broadcastTo(toNd(second), shape).copy();
        const expected = toDense(apply(toNd(first), whole));
        for (const [layout, otherLayout] of LAYOUT_PAIRS) {
          const [a, b] = [place(first, layout).array, place(second, otherLayout).array];
          for (const path of PATHS) {
            const context = `${first} ${layout}, ${second} ${otherLayout}, ${path}`;
            const out = placeOut(expected, layout);
            const run = () => [apply(a, b), apply(a, b, { out: out.array })];
            const { result, paths } = probe(run, { path });
            for (const name of Object.keys(paths)) taken.add(name);
            if (!result.every((each) => sameBytes(toDense(each).bytes, expected.bytes))) {
              throw new Error(`${context}: the bits differ`);
            }
            out.expectMarginsUnchanged(context);
          }
        }
      }
    }
    return PATHS.filter((path) => taken.has(path));
  }

  test.each(DTYPES)('for a product of %s', (dtype) => {
    const hasShortCall = !['bool', 'float16', 'bfloat16'].includes(dtype);
    expect(compare(dtype, dtype, nd.multiply)).toEqual(PATHS.slice(hasShortCall ? 0 : 1));
  });

  test.each<[DType, DType]>([
    ['uint8', 'int8'],
    ['float16', 'bfloat16'],
    ['int16', 'float32'],
    ['float16', 'complex128'],
  ])('for a sum of %s and %s', (left, right) => {
    expect(compare(left, right, nd.add)).toEqual(PATHS.slice(1));
  });

  test('for a fused chain, one step of which reads only the second operand', () => {
    const chain = nd.compile((a: nd.NDArray, b: nd.NDArray) => a.multiply(b.cos()).tanh());
    const apply = (a: nd.NDArray, b: nd.NDArray, options?: { out: nd.NDArray }) =>
      options ? options.out.set('...', chain(a, b)) : chain(a, b);
    expect(compare('float32', 'float64', apply as typeof nd.add)).toEqual(PATHS.slice(1));
  });
});
