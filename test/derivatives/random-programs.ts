// Seeded functions of two 4×4 arrays, which make views, write through them and read them again.

import * as nd from 'stridewise';

type Array2 = nd.NDArray;
type Step = (a: Array2, b: Array2, pick: number) => Array2;

const MASK = [
  [true, false, false, true],
  [false, false, true, true],
  [false, false, false, false],
  [true, true, false, true],
];

/** Each gives a 4×4 array. These leave their arguments alone. */
const READS: Step[] = [
  (a, b) => a.multiply(b).sin(),
  (a, b) => a.matmul(b).multiply(0.2).tanh(),
  (a, b) => a.add(b.get(1)),
  (a) => a.cos().copy({ order: 'F' }),
  (a) => a.T,
  (a) => a.get('::-1'),
  (a) => a.get(':, ::-1').T,
  (a) => a.reshape([2, 8]).reshape([4, 4]),
  (a) => a.expandDims(0).get(0),
  (a, b) => a.multiply(b.get(2, 1)).multiply(0.5),
  (a) => a.subtract(a.mean({ axis: 0, keepdims: true })),
  (a, b) => nd.array([a.get(0), b.get(':', 1), [1, 2, 3, 4], a.get(3)]),
  () => nd.zeros([4, 4]),
  () => nd.arange(16).reshape([4, 4]).divide(9),
];

/** These write to `a`. */
const WRITES: Step[] = [
  (a, b, pick) => a.set(pick % 4, b.get(':', 2).sin()),
  (a, b) => a.set('1:3, ::2', b.get(':2, 1:3')),
  (a, b, pick) => a.set(pick % 4, 1, b.get(3, pick % 3)),
  (a, _, pick) => a.set(pick % 4, 2, 0.7),
  (a, _, pick) => a.get(':', pick % 4).fill(0.3) && a,
  (a, b) => a.multiply(b.cos(), { out: a }),
  (a, b) => b.tanh({ out: a }),
  (a, b) => a.sin().matmul(b.cos(), { out: a }),
  (a, b) => a.set('...', b),
  (a, b) => a.set([3, 0, 3], b.get('1:')),
  (a, b) => a.set(nd.array(MASK), b.get(0, 0)),
  (a, b) => a.scatter([1, 1], b.get(':2'), { op: 'add', out: a }),
  (a, b) => b.sum({ axis: 0, out: a.get(1) }) && a,
  (a, b) => a.reshape([16]).set('3:7', b.get(2)) && a,
  (a) => a.roll(1, { axis: 0, out: a }),
];

export function randomProgram(seed: number): (x: Array2, y: Array2) => nd.NDArray[] {
  const picks = nd.random
    .defaultRng(seed)
    .integers(0, 1e6, [12, 4])
    .astype('int32')
    .toArray({ ndim: 2 });
  return (x, y) => {
    const values = [x.copy(), y.sin(), nd.ones([4, 4])];
    for (const [step, first, second, pick] of picks) {
      const steps = pick % 5 < 2 ? WRITES : READS;
      const a = values[values.length - 1 - (first % Math.min(values.length, 4))];
      const b = [x, y, ...values][second % (values.length + 2)];
      values.push(steps[step % steps.length](a, b, pick));
    }
    return values.filter((_, at) => at % 3 === 2);
  };
}
