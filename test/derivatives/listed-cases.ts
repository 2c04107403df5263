// What `every-op.test.ts` cannot learn from the fixtures.

import * as nd from 'stridewise';
import { layerCases } from './layer-cases';
import { EAGER_MATH_CASES, MATH_CASES } from './math-cases';

export type Listed = [
  fn: (...xs: nd.NDArray[]) => nd.NDArray | nd.NDArray[],
  inputs: () => nd.NDArray[],
];

/** Seeded float64 arrays of these shapes. */
export const normal =
  (...shapes: number[][]) =>
  () =>
    shapes.map((shape, at) => nd.random.defaultRng(at + 1).standardNormal(shape));

/** The ops that may throw for want of a derivative. */
export const REFUSING_OPS =
  /^(arange|linspace|logspace|geomspace|igammac?|special\.(betainc|stdtr|stdtrit|zeta)|broadcastAlong|image\.(warpAffine|erode|dilate|median))$/;

const sine = nd.customGrad(
  (x) => x.sin(),
  (g, x) => g.multiply(x.cos()),
);

export const CASES_WITHOUT_FIXTURES: Listed[] = [
  ...MATH_CASES,
  ...EAGER_MATH_CASES,
  ...layerCases(normal),
  [(x) => sine(x.multiply(x)), normal([3])],
  [(x) => x.view('complex128').exp().view('float64'), normal([3, 4])],
  [(x) => nd.slidingWindowView(x.sin(), [2, 4], { axis: [0, 1] }).exp(), normal([4, 5])],
  [
    (x, y) => nd.concatenate([x, y], { axis: null }).reshape([2, 4]).roll(3).sin(),
    normal([2, 3], [2]),
  ],
  [
    (x, y) => {
      const z = x.sin();
      nd.putAlongAxis(
        z,
        [
          [2, 2],
          [0, 1],
        ],
        y.exp(),
        1,
      );
      return z;
    },
    normal([2, 3], [2]),
  ],
  [(x) => x.get(nd.array([true, false, true])).sin(), normal([3])],
  [(x, y) => x.sin().set(nd.array([true, false, true]), y.exp()), normal([3, 2], [2, 2])],
  [(x, y) => x.sin().set(':', nd.array([true, false, true]), y.exp()), normal([2, 3], [2, 1])],
  [(x) => x.multiply([1, 0, 2, 0, 1, 3]).reshape([2, 3]).prod(1), normal([6])],
  [(x) => x.subtract(nd.stopGradient(x).multiply(0).add(1)).cumprod(1), normal([2, 11])],
];
