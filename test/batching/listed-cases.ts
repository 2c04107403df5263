// What `every-op.test.ts` cannot learn from the fixtures.

import * as nd from 'stridewise';
import { layerCases, withPullbacks } from '../derivatives/layer-cases';
import { type Listed, normal } from '../derivatives/listed-cases';
import { MATH_CASES } from '../derivatives/math-cases';

const mask = (x: nd.NDArray) => x.greater(0);
const indices = (x: nd.NDArray) => x.argsort(-1);
const doubled = nd.customGrad(
  (x) => x.multiply(2),
  (g) => g,
);

export const CASES_WITHOUT_FIXTURES: Listed[] = [
  ...MATH_CASES,
  [(x) => nd.takeAlongAxis(x, nd.argpartition(x, 2), { axis: -1 }).get(':', 2), normal([3, 5])],
  ...withPullbacks(layerCases(normal), 2),
  [(x) => [nd.stopGradient(x), doubled(x), x.copy().view('uint32')], normal([3, 2])],
  [(x, y) => x.copy().set(1, -1, y.get(0)).set(0, 0, 7), normal([2, 3], [2])],
  [(x, y) => x.copy().set(':, ::2', y), normal([2, 3], [1, 2, 1])],
  [(x, y, z) => x.copy().set(mask(y), z), normal([2, 3], [2, 3], [])],
  [(x, y, z) => x.copy().set(':', mask(y), z), normal([2, 3, 4], [3], [2, 1, 4])],
  [(x, z) => x.copy().set(':', nd.array([true, false, true]), z), normal([2, 3], [2, 2])],
  [(x, y, z) => x.copy().set(indices(y), ':', indices(y), z), normal([3, 2, 3], [3], [2])],
  [(x, y, z) => x.copy().set(':', indices(y), z), normal([2, 3, 4], [3], [3, 1])],
  [(x, y) => x.get(':', indices(y), [[0], [1]]), normal([2, 3, 4], [3])],
  [
    nd.grad((weights, x) =>
      nd
        .histogram(x, { bins: [-1, 0, 2], weights })
        .hist.square()
        .sum(),
    ),
    normal([5], [5]),
  ],
  [(x, y) => nd.array([x, y.exp()]), normal([2], [2])],
];
