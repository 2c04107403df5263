// Audits of what no NumPy fixture reaches. `composition.test.ts` runs them.

import * as nd from 'stridewise';
import { layerCases, withPullbacks } from '../derivatives/layer-cases';
import { normal } from '../derivatives/listed-cases';
import { expectNear, random } from '../linalg/matrices';
import { audit } from './auditor';

// Eigenvalues come in no set order, so they have no fixture.
test.each(['float64', 'complex64'] as const)('eig of %s', (dtype) => {
  const a = random(dtype, [2, 5, 5]);
  const { eigenvalues, eigenvectors } = audit(a, () => nd.linalg.eig(a));
  expectNear(a.matmul(eigenvectors), eigenvectors.multiply(eigenvalues.expandDims(-2)));
  const valuesAlone = audit(a, () => nd.linalg.eigvals(a));
  expectNear(valuesAlone, nd.linalg.eigvals(a));
});

test.each([[3], [[1, 4]]])('argpartition around %j', (kth) => {
  const x = nd.random.defaultRng(1).random([6, 5]);
  const order = audit(x, () => nd.argpartition(x, kth, 0));
  const placed = nd.takeAlongAxis(x, order, { axis: 0 });
  expect(placed.take(kth, { axis: 0 }).toArray()).toEqual(
    x.sort(0).take(kth, { axis: 0 }).toArray(),
  );
});

type Draw = (rng: nd.random.Generator, x: nd.NDArray) => nd.NDArray;

test.each<Draw>([
  (rng) => rng.random([2, 3], { dtype: 'float32' }),
  (rng) => rng.standardNormal({ out: nd.zeros([2, 3], { order: 'F' }) }),
  (rng) => rng.standardExponential(4, { method: 'inv' }),
  (rng, x) => rng.normal(x.get(':', null), x),
  (rng, x) => rng.binomial([5, 50, 500, 5000], x),
  (rng) => rng.integers([0, 10], 20, [3, 2], { endpoint: true }),
  (rng, x) => rng.choice(x, 6),
  (rng, x) => rng.choice(x, 3, { replace: false }),
  (rng, x) => rng.choice(4, 20, { p: x }),
  (rng) => rng.permutation(9),
  (rng, x) => rng.permutation(x),
  (rng, x) => rng.permutation(x.reshape([2, 2]), { axis: 1 }),
  (rng, x) => rng.shuffle(x) ?? x,
  (rng, x) => rng.permuted(x.reshape([2, 2]), { axis: 0 }),
  (rng, x) => rng.multinomial([5, 500], x),
  (rng) => rng.bytes(11),
])('the draw %s', (draw) => {
  const chances = () => nd.array([0.1, 0.2, 0.3, 0.4]);
  const [plain, rng] = [nd.random.defaultRng(7), nd.random.defaultRng(7)];
  const expected = draw(plain, chances());
  const x = chances();
  expect(audit(x, () => draw(rng, x)).toArray()).toEqual(expected.toArray());
  expect(rng.random().item()).toBe(plain.random().item());
});

type Change = (x: nd.NDArray, mask: nd.NDArray) => unknown;

const CHANGES: [change: Change, expected: number[]][] = [
  [(x) => x.set(1, -1, 9), [0, 1, 2, 3, 4, 9]],
  [(x) => Reflect.set(x.flat, 4, 9), [0, 1, 2, 3, 9, 5]],
  [(x) => x.set(0, 0, x.get(1, 1)), [4, 1, 2, 3, 4, 5]],
  [(x) => x.set(':, ::2', [[7], [8]]), [7, 1, 7, 8, 4, 8]],
  [(x) => x.set([1], [[[7, 8, 9]]]), [0, 1, 2, 7, 8, 9]],
  [(x) => x.set([0, 1], [2, 0], [7, 8]), [0, 1, 7, 8, 4, 5]],
  [(x) => x.set([true, false], [2, 0], 9), [9, 1, 9, 3, 4, 5]],
  [(x) => nd.putAlongAxis(x, [1, -2], [7, 8], null), [0, 7, 2, 3, 8, 5]],
  [(x) => x.scatter([1, 1], 2, { op: 'add', out: x }), [0, 1, 2, 7, 8, 9]],
  [(x) => nd.putAlongAxis(x, [[2], [0]], 9, 1), [0, 1, 9, 9, 4, 5]],
  [(x, mask) => x.set(mask, 9), [0, 9, 2, 9, 4, 9]],
  [(x, mask) => x.set(mask, [7, 8, 9]), [0, 7, 2, 8, 4, 9]],
  [(x) => x.set([false, true], [7, 8, 9]), [0, 1, 2, 7, 8, 9]],
  [(x) => x.set(':', [true, false, true], [[7], [8]]), [7, 1, 7, 8, 4, 8]],
];

describe.each(['C', 'F'] as const)('in %s order', (order) => {
  test.each(CHANGES)('the change %s', (change, expected) => {
    const x = nd.arange(6).reshape([2, 3]).copy({ order });
    const mask = x.remainder(2).equal(1);
    audit([x, mask], () => void change(x, mask));
    expect(x.ravel().toArray()).toEqual(expected);
  });
});

const bytes = Uint8Array.of(9, 9, 1, 0, 2, 0);
const unaligned = Uint8Array.of(9, 1, 0, 2, 0);

test.each<[use: (x: nd.NDArray) => nd.NDArray, expected: number[]]>([
  [(x) => x.view('int8'), [1, 2, 3, -1]],
  [(x) => x.view('uint16'), [0x0201, 0xff03]],
  [() => nd.frombuffer(bytes.subarray(2), { dtype: 'uint16' }), [1, 2]],
  [() => nd.frombuffer(unaligned.subarray(1), { dtype: 'uint16' }), [1, 2]],
  [(x) => nd.applyAlongAxis((lane) => lane.flip(), 0, x), [3, 255, 1, 2]],
  [(x) => nd.stopGradient(x.T), [1, 3, 2, 255]],
  [
    (x) =>
      nd.customGrad(
        (own) => own.T,
        () => null,
      )(x),
    [1, 3, 2, 255],
  ],
  [(x) => x.repeat(x.get(0), { axis: 1 }), [1, 2, 2, 3, 255, 255]],
])('%s', (use, expected) => {
  const x = nd.array([1, 2, 3, 255], { dtype: 'uint8', shape: [2, 2] });
  const result = audit(x, () => use(x));
  expect(result.ravel().toArray()).toEqual(expected);
});

// Only its derivative calls logNdtrSlope.
test('the slope of logNdtr', () => {
  const x = nd.array([0, -1e9]);
  const slopes = audit(x, () => nd.grad((y: nd.NDArray) => nd.special.logNdtr(y).sum())(x));
  expectNear(slopes, nd.array([Math.sqrt(2 / Math.PI), 1e9]));
});

test('the gradient of a weighted histogram', () => {
  const weights = nd.ones([4]);
  const total = (w: nd.NDArray) =>
    nd
      .histogram2d([0, 1, 3, 2], [2, 0, 0, 2], { bins: [0, 1, 2], weights: w })
      .hist.multiply([
        [1, 2],
        [3, 4],
      ])
      .sum();
  expect(audit(weights, () => nd.grad(total)(weights)).toArray()).toEqual([2, 3, 0, 4]);
});

test.each(withPullbacks(layerCases(normal), 2))('the gradients of a layer, %#', (fn, inputs) => {
  const xs = inputs();
  const run = () => [fn(...xs)].flat();
  const expected = run();
  audit(xs, run).forEach((x, at) => {
    nd.testing.assertAllclose(x, expected[at], { atol: 1e-12 });
  });
});
