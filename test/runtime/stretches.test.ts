// Chains whose steps run in registers give what the same ops give one at a time.

import * as nd from 'stridewise';
import {
  type DType,
  expectArray,
  itemSize,
  LAYOUTS,
  type Layout,
  place,
  placeOut,
  randomDense,
  type Shape,
  toDense,
  WRITABLE_LAYOUTS,
} from '../support';
import { Dice } from '../support/dice.mjs';
import { evaluated, probe } from '../support/probe';

type Step = (a: nd.NDArray, b: nd.NDArray) => nd.NDArray;
type Chain = (...inputs: nd.NDArray[]) => nd.NDArray[];

/** Outside `compile`, these compute their results at once, so that no reference is itself fused. */
function undeferred(steps: Record<string, Step>): Record<string, Step> {
  const wrap = (step: Step): Step =>
    step.length === 1 ? (a) => evaluated(step(a, a)) : (a, b) => evaluated(step(a, b));
  return Object.fromEntries(Object.entries(steps).map(([name, step]) => [name, wrap(step)]));
}

const IN_REGISTERS = undeferred({
  add: (a, b) => nd.add(a, b),
  subtract: (a, b) => nd.subtract(a, b),
  multiply: (a, b) => nd.multiply(a, b),
  divide: (a, b) => nd.divide(a, b),
  minimum: (a, b) => nd.minimum(a, b),
  maximum: (a, b) => nd.maximum(a, b),
  squaredDifference: (a, b) => nd.squaredDifference(a, b),
  square: (a) => nd.square(a),
  cube: (a) => nd.power(a, 3),
  negative: (a) => nd.negative(a),
  abs: (a) => nd.abs(a),
  sqrt: (a) => nd.sqrt(a),
  reciprocal: (a) => nd.reciprocal(a),
  relu: (a) => nd.relu(a),
  relu6: (a) => nd.nn.relu6(a),
});
const IN_KERNELS = undeferred({
  tanh: (a) => nd.tanh(a),
  where: (a, b) => nd.where(nd.less(a, b), b, a),
  narrow: (a) => a.astype('float32'),
  widen: (a) => a.astype('float64'),
  // Without this, a long chain would end as nothing but NaN.
  nanToNum: (a) => nd.nanToNum(a),
});
const { add, subtract, multiply, divide } = IN_REGISTERS;
const FLOATS = ['float32', 'float64'] as const;
const SPECIALS = [NaN, 0, -0, Infinity, -Infinity, 1, -2, 1e-42, 5e-324, 3e38, -1e308];

/** Seeded values. In a float32 or float64 array, about one in eight is special. */
function sample(dtype: DType, shape: Shape, seed: number, layout: Layout = 'C'): nd.NDArray {
  const dense = randomDense(dtype, shape, seed);
  const dice = new Dice(seed);
  const count = dtype === 'float32' || dtype === 'float64' ? dense.lanes.length : 0;
  for (let index = 0; index < count; index++) {
    if (dice.oneIn(8)) dense.lanes[index] = dice.pick(SPECIALS);
  }
  return place(dense, layout).array;
}

/** Runs each op alone, on packed operands of one shape, which only a block kernel does. */
function byKernels(step: Step): Step {
  return (a, b) => {
    const [left, right] = nd.broadcastArrays(a, b).map((x) => evaluated(x.copy()));
    const { result, paths } = probe(() => step(left, right));
    expect(paths.registers).toBeUndefined();
    return result;
  };
}

/** Compares a compiled chain with `expected`, and returns how many of its passes had a stretch. */
function check(
  chain: Chain,
  inputs: nd.NDArray[],
  expected: nd.NDArray[],
  context: string,
): number {
  const compiled = nd.compile(chain);
  let stretches = 0;
  for (const path of [undefined, 'joinedRows', 'rowByRow'] as const) {
    const { result, paths } = probe(() => compiled(...inputs), { path, teams: true });
    stretches += paths.registers ?? 0;
    for (const [index, each] of result.entries()) {
      expectArray(each, toDense(expected[index]), { context: `${context}, ${path}` });
    }
  }
  return stretches;
}

describe.each(FLOATS)('in %s', (dtype) => {
  test.each(Object.keys(IN_REGISTERS))(
    '%s matches its kernel, wherever its arguments are',
    (name) => {
      const step = IN_REGISTERS[name];
      const count = SPECIALS.length;
      const row = nd.array(SPECIALS, { dtype });
      const column = row.reshape([count, 1]);
      const whole = (x: nd.NDArray) => nd.broadcastTo(x, [count, count]).copy();
      const forms = (apply: Step): Chain[] => [
        (a, b) => [apply(a.negative(), b)],
        (a, b) => [apply(b, a.negative())],
        (a, b) => [apply(a.negative(), b.negative())],
        (a, b) => [apply(b.negative(), a.negative())],
        (a) => [((x) => apply(x, x))(a.negative())],
      ];
      for (const other of step.length === 1 ? [whole(column)] : [column, whole(column)]) {
        for (const [index, chain] of forms(step).entries()) {
          const inputs = [whole(row), other];
          const expected = forms(byKernels(step))[index](...inputs);
          expect(check(chain, inputs, expected, `form ${index}`)).toBeGreaterThan(0);
        }
      }
    },
  );

  // The widest accumulator holds 192 float32 elements, and narrower ones take shorter rows.
  test('rows of every length are computed in place, and nothing beside them is written', () => {
    const formula = (x: nd.NDArray) => divide(multiply(x.add(1), subtract(x, x.abs())), x);
    const update = nd.compile((x: nd.NDArray) => void x.set('...', formula(x)));
    for (let columns = 1; columns <= 420; columns++) {
      const values = toDense(sample(dtype, [3, columns], columns));
      const expected = toDense(formula(place(values, 'C').array));
      const placed = place(values, 'padded');
      const { paths } = probe(() => update(placed.array), { path: 'rowByRow' });
      expect(paths.registers).toBeGreaterThan(0);
      expectArray(placed.array, expected, { context: `${columns} columns` });
      placed.expectMarginsUnchanged(`${columns} columns`);
    }
  });

  test.each(['uint8', 'float32'] as const)('a cast from %s takes rows of every length', (from) => {
    // The second cast reads a buffer between stages, and the stretch that it starts fills another.
    const chain: Chain = (x, y) => [y.astype(dtype).add(nd.sign(x).astype(dtype)).tanh()];
    const compiled = nd.compile(chain);
    for (let columns = 1; columns <= 210; columns++) {
      const inputs = [1, 2].map((seed) => sample(from, [3, columns], seed, 'padded'));
      const [expected] = chain(...inputs.map((x) => x.copy()));
      const { result, paths } = probe(() => compiled(...inputs), { path: 'rowByRow' });
      expect(paths.registers).toBe(1);
      expectArray(result[0], toDense(expected), { context: `${columns} columns` });
    }
  });

  test('a product that is added or subtracted is still rounded first', () => {
    const x = sample(dtype, [9, 131], 1);
    const y = sample(dtype, [9, 131], 2);
    const column = sample(dtype, [9, 1], 3);
    const combiners: Step[] = [add, subtract, (a, b) => add(b, a), (a, b) => subtract(b, a)];
    const factors = [
      [0, 1],
      [1, 1],
      [1, 2],
      [2, 1],
      [3, 1],
    ];
    for (const combine of combiners) {
      for (const [first, second] of factors) {
        for (const isSumReused of [false, true]) {
          const chain: Chain = (...inputs) => {
            const sum = inputs[0].add(1);
            const values = [...inputs, sum];
            const total = combine(sum, multiply(values[first], values[second]));
            return [isSumReused ? total.divide(sum) : total];
          };
          const expected = chain(x, y, nd.broadcastTo(column, x.shape).copy());
          check(chain, [x, y, column], expected, `${combine} of ${first} and ${second}`);
        }
      }
    }
  });

  test('dividing by a power of two matches the kernel, at the ends of the range too', () => {
    const x = sample(dtype, [300], 1);
    const exponents = [-1074, -1023, -1022, -149, -127, -126, -1, 0, 3, 126, 127, 1022, 1023];
    for (const divisor of [...exponents.map((n) => 2 ** n), -4, 3, 0, Infinity, NaN]) {
      const inputs = [x, nd.array(divisor, { dtype })];
      const expected = byKernels(divide)(x, inputs[1]);
      const chain: Chain = (a, b) => [a.divide(b).negative()];
      expect(check(chain, inputs, [expected.negative()], `by ${divisor}`)).toBeGreaterThan(0);
    }
  });

  test.each([63, 64, 65, 129])('a chain of %i steps, where a stretch holds 64', (count) => {
    const chain: Chain = (x) => {
      const first = x.multiply(0.75);
      let y = first;
      for (let step = 1; step < count; step++) y = step % 2 ? add(y, first) : subtract(x, y);
      return [y];
    };
    const x = sample(dtype, [1500], count);
    expect(check(chain, [x], chain(x), 'long')).toBeGreaterThan(0);
  });

  test('more live values than fit the working memory on the stack', () => {
    const chain: Chain = (x) => {
      const terms = Array.from({ length: 70 }, (_, n) =>
        evaluated(n % 5 ? x.add(n) : evaluated(x.add(n)).tanh()),
      );
      return [terms.reduceRight((sum, term) => add(sum, term))];
    };
    const x = sample(dtype, [5000], 2);
    expect(check(chain, [x], chain(x), 'wide')).toBeGreaterThan(0);
  });

  test.each(WRITABLE_LAYOUTS)(
    'one op with a broadcast column writes to the layout %s',
    (layout) => {
      for (const columns of [7, 8, 15, 16, 127, 128, 255, 256, 9000]) {
        const [x, column] = [sample(dtype, [9, columns], 1), sample(dtype, [9, 1], 2)];
        const expected = toDense(byKernels(subtract)(column, x));
        const out = placeOut(expected, layout);
        const { paths } = probe(() => nd.subtract(column, x, { out: out.array }));
        // A lone step keeps its block kernel on rows of 1 KiB or more.
        if (layout === 'C' && columns >= 16)
          expect('registers' in paths).toBe(columns * itemSize(dtype) < 1024);
        expectArray(out.array, expected, { context: `${columns} columns` });
        out.expectMarginsUnchanged();
      }
    },
  );
});

describe('random chains', () => {
  // Either side of the limits on short rows, runs and tiles, and large enough for threads.
  const SHAPES = [
    ...[[1], [3], [511], [513], [1025], [4097], [8193], [40_001]],
    ...[
      [70, 3],
      [70, 7],
      [70, 8],
      [70, 15],
      [70, 16],
      [45, 39],
      [45, 40],
      [45, 127],
      [45, 128],
    ],
    ...[
      [9, 255],
      [9, 256],
      [5, 513],
      [3, 8200],
      [200, 300],
      [20, 20, 3],
      [6, 7, 34],
    ],
  ];

  /** Most steps read the one before, as written code does. Some results are returned too. */
  function drawChain(seed: number): Chain {
    return (...inputs) => {
      const dice = new Dice(seed);
      const values = [...inputs];
      const results: nd.NDArray[] = [];
      const steps = Object.values(IN_REGISTERS);
      const kernels = Object.values(IN_KERNELS);
      let last = evaluated(inputs[0].add(0.5));
      for (let left = 1 + dice.below(20); left > 0; left--) {
        values.push(last);
        if (dice.oneIn(12)) results.push(last);
        const step = dice.pick(dice.oneIn(5) ? kernels : steps);
        const [a, b] = [dice.oneIn(3) ? dice.pick(values) : last, dice.pick(values)];
        last = dice.oneIn(3) ? step(b, a) : step(a, b);
      }
      return [...results, last.add(values[inputs.length])];
    };
  }

  test.each(SHAPES.map((shape, index) => ({ shape, index })))('on $shape', ({ shape, index }) => {
    let stretches = 0;
    for (let seed = 100 * index; seed < 100 * index + 16; seed++) {
      const dice = new Dice(~seed);
      const usual = dice.pick(FLOATS);
      const inputs = Array.from({ length: 4 }, (_, input) => {
        const part = shape.map((size) => (dice.oneIn(2) ? 1 : size));
        const own = input === 0 ? shape : dice.pick([shape, part, []]);
        const dtype =
          input > 0 && dice.oneIn(6) ? dice.pick([...FLOATS, 'float16', 'uint8'] as const) : usual;
        return sample(dtype, own, seed + input, dice.oneIn(2) ? 'owned' : dice.pick(LAYOUTS));
      });
      const chain = drawChain(seed);
      const packed = inputs.map((x) => evaluated(x.copy()));
      stretches += check(chain, inputs, chain(...packed), `seed ${seed}`);
    }
    expect(stretches).toBeGreaterThan(16);
  });
});
