// An `out` that overlaps an input must give the same answer as one that does not.

import fc from 'fast-check';
import * as nd from 'stridewise';
import {
  call,
  type DType,
  expectArray,
  randomDense,
  type Shape,
  toDense,
  toNd,
} from '../../support';
import { forAll } from '../../support/arbitraries';

type View = (base: nd.NDArray) => nd.NDArray;
type Write = (out: nd.NDArray, ...inputs: nd.NDArray[]) => unknown;

function expectAsIfApart(dtype: DType, shape: Shape, write: Write, out: View, ...inputs: View[]) {
  const values = randomDense(dtype, shape);
  const [apart, together] = [toNd(values), toNd(values)];
  write(out(apart), ...inputs.map((view) => view(toNd(values))));
  write(out(together), ...inputs.map((view) => view(together)));
  expectArray(together, toDense(apart), { context: `${values}, from ${inputs} to ${out}` });
}

const whole: View = (x) => x;
const PAIRS: [out: View, input: View][] = [
  [whole, whole],
  [whole, (x) => x.T],
  [whole, (x) => x.get('::-1')],
  [(x) => x.get(':, ::-1'), whole],
  [(x) => x.get('1:'), (x) => x.get(':-1')],
  [(x) => x.get(':-1'), (x) => x.get('1:')],
  [(x) => x.get(':, 1:'), (x) => x.get(':, :-1')],
  [(x) => x.get(':, ::2'), (x) => x.get(':, 1::2')],
  [(x) => x.reshape([-1]).get('1:'), (x) => x.reshape([-1]).get(':-1')],
  [whole, (x) => x.get(0).broadcastTo(x.shape)],
  [whole, (x) => x.get(':, :1').broadcastTo(x.shape)],
  [whole, (x) => x.get(':1, 1:2').broadcastTo(x.shape)],
];

const WRITES: Record<string, Write> = {
  'subtract, on the left': (out, x) => call('subtract', x, out, { out }),
  'subtract, on the right': (out, x) => call('subtract', out, x, { out }),
  'multiply by a scalar': (out, x) => call('multiply', x, 3, { out }),
  'flat roll': (out, x) => call('roll', x, 5, { out }),
  'roll on an axis': (out, x) => call('roll', x, 1, { axis: -1, out }),
  tile: (out, x) => call('tile', x, 1, { out }),
  set: (out, x) => out.set('...', x),
};

test.each(Object.keys(WRITES))('%s', (name) => {
  for (const [dtype, n] of [
    ['int32', 4],
    ['uint8', 70],
    ['float64', 260],
  ] as const) {
    for (const [out, input] of PAIRS) expectAsIfApart(dtype, [n, n], WRITES[name], out, input);
  }
});

test('any three strided runs of one buffer', () => {
  const run = fc.tuple(fc.nat(20), fc.constantFrom(1, 2, 3), fc.boolean());
  const inputs = { n: fc.integer({ min: 1, max: 90 }), runs: fc.tuple(run, run, run) };
  forAll(inputs, ({ n, runs }) => {
    const [out, a, b] = runs.map(([start, step, backwards]): View => {
      return (x) => x.get(`${start}:${start + n * step}:${step}`).get(backwards ? '::-1' : ':');
    });
    expectAsIfApart('int16', [300], (to, x, y) => call('subtract', x, y, { out: to }), out, a, b);
  });
});

test('tile from a corner of its own out', () => {
  const write: Write = (out, x) => call('tile', x, [2, 3], { out });
  expectAsIfApart('int32', [6, 6], write, whole, (x) => x.get('2:5, 3:5'));
});

test('broadcastAlong with one of the tensors that it overwrites', () => {
  const write: Write = (out, y) => call('broadcastAlong', 'subtract', out, y, [0], { out });
  expectAsIfApart('float32', [70, 70], write, whole, (x) => x.get(':', 1));
});

test('separate wrappers of one buffer', () => {
  const typed = new Int32Array(200).map((_, i) => i);
  nd.add(nd.asarray(typed.subarray(0, -1)), 1000, { out: nd.asarray(typed.subarray(1)) });
  expect([...typed]).toEqual([0, ...Array.from({ length: 199 }, (_, i) => i + 1000)]);
});

test('a wider out that starts at the same byte', () => {
  const wide = new Int32Array(9000);
  const narrow = new Int8Array(wide.buffer, 0, 9000).fill(3);
  call('add', nd.asarray(narrow), 1, { out: nd.asarray(wide) });
  expect(wide.findIndex((value) => value !== 4)).toBe(-1);
});

test('a matrix plus its transpose, in place', () => {
  const m = nd.array([1, 5, 2, 7], { shape: [2, 2] });
  expect(JSON.stringify(nd.add(m, m.T, { out: m }))).toBe('[[2,7],[7,14]]');
});
