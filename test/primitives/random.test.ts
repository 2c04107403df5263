// Audits of the draws, which have no cases in the fixtures that the other audits use.

import './from-source';
import * as nd from 'stridewise';
import { audit, audited } from './auditor';

type Draw = (rng: nd.random.Generator, x: nd.NDArray) => nd.NDArray;

const DRAWS: [primitive: string, draw: Draw][] = [
  ['draw', (rng) => rng.random([2, 3], { dtype: 'float32' })],
  ['draw', (rng) => rng.standardNormal({ out: nd.zeros([2, 3], { order: 'F' }) })],
  ['draw', (rng) => rng.standardExponential(4, { method: 'inv' })],
  ['draw', (rng, x) => rng.normal(x.get(':', null), x)],
  ['draw', (rng, x) => rng.binomial([5, 50, 500, 5000], x)],
  ['draw', (rng) => rng.integers([0, 10], 20, [3, 2], { endpoint: true })],
  ['draw', (rng, x) => rng.choice(x, 6)],
  ['draw', (rng, x) => rng.choice(x, 3, { replace: false })],
  ['draw', (rng, x) => rng.choice(4, 20, { p: x })],
  ['shuffle', (rng) => rng.permutation(9)],
  ['shuffle', (rng, x) => rng.permutation(x)],
  ['shuffle', (rng, x) => rng.permutation(x.reshape([2, 2]), { axis: 1 })],
  ['shuffle', (rng, x) => rng.shuffle(x) ?? x],
];

test.each(DRAWS)('%s: %s', (primitive, draw) => {
  const chances = () => nd.array([0.1, 0.2, 0.3, 0.4]);
  const [plain, rng] = [nd.random.defaultRng(7), nd.random.defaultRng(7)];
  const expected = draw(plain, chances());
  const x = chances();
  audited.clear();
  expect(audit(x, () => draw(rng, x)).toArray()).toEqual(expected.toArray());
  expect([...audited]).toContain(primitive);
  expect(rng.random().item()).toBe(plain.random().item());
});
