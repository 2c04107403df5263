// Calls a function as a line of the reference says to, on arguments for which its options matter.
import * as nd from 'stridewise';
import type { Usage } from './reference-pages.js';

type Arguments = Record<string, unknown>;

/** Values with no symmetry, so that each axis and each order gives a result of its own. */
const sample = (shape: number[], seed = 1) => nd.random.defaultRng(seed).uniform(0.1, 3, shape);

const withNaN = () => nd.array([1, Number.NaN, 2, Number.NaN]);
const bytes = () => nd.array([1, 20, 3, 40], { dtype: 'uint8' });
const boxes = () => nd.array([0, 0, 2, 2, 0, 0, 2, 3], { shape: [2, 4] });
const quantized = () => ({ values: bytes(), scale: 0.5 });
const indices = () => sample([3, 3, 3]).argsort(1);
const quartic = (x: nd.NDArray) => x.power(4).sum();

/** An optimiser's options show only in its steps. The gradients shrink, so that `amsgrad` matters. */
function takeSteps(optimizer: nd.optim.Optimizer): void {
  for (const size of [1, 1e-3, 1e-6]) optimizer.step(sample([3]).multiply(size));
}

/** Arguments by the name of their parameter. Any other is a `[3, 3, 3]` array, or 2. */
const USUAL: Arguments = {
  arrays: () => [sample([3, 3, 3]), sample([3, 3, 3], 2)],
  condition: () => [true, false, true],
  dims: () => [0],
  dtype: 'float64',
  fn: () => () => nd.ones(2),
  format: 'npz',
  from: 'float32',
  ids: () => [0, 2, 2],
  indices: () => [2, 0],
  indicesOrSections: 3,
  kth: 1,
  max: 2,
  min: 1,
  num: 4,
  op: 'add',
  padWidth: 2,
  q: 0.3,
  shape: () => [3, 9],
  shift: 1,
  start: 1,
  stop: 5,
  subscripts: 'ijk,ijk',
  to: 'float64',
  value: 7,
  values: () => sample([3, 3, 3], 3),
};

/**
 * Other arguments, for a function or for one option of it. `options` are those that it needs. A
 * function in the place of a value makes that value. With `callWith`, the result is a function, which
 * is called with those.
 */
const SPECIAL: [RegExp, Arguments][] = [
  [/^(all|any|countNonzero)$/, { x: () => sample([3, 3, 3]).greater(1) }],
  [/^(allclose|isclose|arrayEqual) equalNan$/, { a: withNaN, b: withNaN }],
  [/^(all|is)close rtol$/, { a: 1000.009, b: 1000 }],
  [/^(all|is)close atol$/, { a: 0.9e-8, b: 0 }],
  [/^angle$/, { x: -1 }],
  [/^bincount$/, { x: () => [] }],
  [/^(bitwiseCount|packbits|unpackbits)$/, { x: () => bytes().reshape([2, 2]) }],
  [/^broadcastAlong$/, { y: () => [1, 2, 3] }],
  [/^choice/, { a: () => sample([20, 20]), shape: 9 }],
  [/^choice p$/, { a: 2 }],
  [/^choice shuffle$/, { options: { replace: false } }],
  [/^(convolve|correlate)$/, { a: () => sample([6]), v: () => sample([3], 2) }],
  [/^(cov|corrcoef|diag)$/, { x: () => sample([3, 4]) }],
  [/^cumulative/, { options: { axis: 0 } }],
  [/^decode$/, { bytes: () => nd.encode({ a: [1] }, 'npz') }],
  [/^dequantize$/, { q: bytes, options: { scale: 0.5 } }],
  [/^digitize$/, { x: () => [1, 2], bins: () => [1, 2, 3] }],
  [/^encode$/, { value: () => ({ a: nd.zeros(100) }) }],
  [/^frombuffer$/, { bytes: () => new Float64Array([1, 2]) }],
  [/^(full|eye|identity|tri)$/, { n: 3, m: 3 }],
  [/^image\./, { size: () => [2, 2], axis: 1, kernel: () => sample([3, 3], 2) }],
  [/^image\.(boxIou|nms)$/, { a: boxes, b: boxes, boxes, scores: () => [1, 2] }],
  [/^image\.label$/, { mask: () => nd.eye(2) }],
  [/^image\.warpAffine$/, { matrix: () => sample([2, 3]) }],
  [
    /^(grad|hessian|jacobian|valueAndGrad)$/,
    {
      fn: () => (a, b) => nd.vdot(a, nd.square(b)),
      callWith: [
        [1, 2],
        [3, 4],
      ],
    },
  ],
  [/^insert$/, { indices: 1, values: 9 }],
  [/^integers$/, { low: 0, high: 3 }],
  [/^(intersect1d|setdiff1d)$/, { a: () => [3, 1, 1, 2], b: () => [2] }],
  [/^isin$/, { x: () => [1, 2], members: () => [2] }],
  [/^linalg.cholesky$/, { x: () => nd.array([4, 1, 2, 5], { shape: [2, 2] }) }],
  [/^linalg.(qr|svd)$/, { x: () => sample([4, 2]) }],
  [/^linalg.norm$/, { x: () => sample([3, 3]) }],
  [/^(load|loadSync|inspectFile|open)$/, { path: 'in.npz' }],
  [/^loadCsv$/, { path: 'in.csv' }],
  [/^matrixSetDiag$/, { d: 9 }],
  [/^meshgrid$/, { '...xs': () => [sample([2]), sample([3])] }],
  [/^nanToNum$/, { x: withNaN }],
  [/^nearest$/, { queries: () => sample([3]), rows: () => sample([5, 3], 2) }],
  [/^nn\.attention$/, { q: () => sample([3, 3]) }],
  [/^nn\.(avg|max)Pool2d$/, { x: () => sample([3, 5, 5]) }],
  [/^nn\.avgPool2d countIncludePad$/, { options: { padding: 1 } }],
  [/^nn\.batchNorm$/, { mean: () => sample([3]), variance: () => sample([3], 2) }],
  [
    /^nn\.conv(2d|Transpose2d)$/,
    { x: () => sample([4, 4, 4]), weight: () => sample([4, 4, 2, 2], 2) },
  ],
  [/^nn\.conv1d$/, { x: () => sample([4, 4]), weight: () => sample([4, 4, 2], 2) }],
  [/^nn\.convTranspose2d outputPadding$/, { options: { stride: 2 } }],
  [/^nn\.crossEntropy$/, { logits: () => sample([3, 3]), labels: () => [0, 1, 2] }],
  [/^nn\.(elu|leakyRelu)$/, { x: -1 }],
  [/^nn\.groupNorm$/, { groups: 3 }],
  [/^nn\.linear$/, { weight: () => sample([2, 3], 2) }],
  [/^nn\.pixelShuffle$/, { x: () => sample([4, 4, 4]) }],
  [/^nn\.rope$/, { x: () => sample([3, 4]), positions: () => [0, 1, 2] }],
  [/^oneHot$/, { depth: 4 }],
  [/^optim\./, { params: () => sample([3]) }],
  [/^optim\.sgd (dampening|nesterov)$/, { options: { momentum: 0.9 } }],
  [/^optimize\.minimize$/, { fn: () => quartic, x0: () => [1, 2] }],
  [/^optimize\.curveFit$/, { model: () => nd.multiply, p0: () => [1] }],
  [/^(permutation|shuffle)$/, { x: () => sample([9, 9]) }],
  [/^quantize$/, { options: { scale: 0.5 } }],
  [/^quantized\./, { a: quantized, b: quantized }],
  [/^quantized\.(add|subtract|multiply)/, { options: { scale: 0.5 } }],
  [/^ravelMultiIndex$/, { multiIndex: () => [[1], [2]], dims: () => [3, 4] }],
  [/^ravelMultiIndex mode$/, { multiIndex: () => [[1], [5]] }],
  [/^(save|saveSync)$/, { path: 'out.npz', value: () => ({ a: nd.zeros(100) }) }],
  [/^saveCsv$/, { path: 'out.csv', x: () => [[1.5, 2]] }],
  [/^scatter$/, { updates: 9 }],
  [/^searchsorted$/, { sorted: () => [1, 2, 3], values: () => [2] }],
  [/^slidingWindowView$/, { x: () => sample([3, 4]), window: () => [2, 3] }],
  [/^take mode$/, { indices: () => [30] }],
  [/^takeAlongAxis$/, { indices }],
  [/^testing/, { actual: bytes, desired: () => bytes().astype('int32') }],
  [/^testing.* equalNan$/, { actual: withNaN, desired: withNaN }],
  [/^testing.* rtol$/, { actual: 1 + 0.9e-7, desired: 1 }],
  [/^testing.* atol$/, { actual: 1e-30, desired: 0 }],
  [/^unique$/, { x: () => withNaN().reshape([2, 2]) }],
  [/^unravelIndex$/, { indices: () => [5] }],
  [
    /^vmap$/,
    {
      fn: () => nd.cumsum,
      callWith: [
        [
          [1, 2],
          [3, 4],
        ],
      ],
    },
  ],
];

/**
 * New arguments for a function, and the call that passes them with `options` last.
 * @param option The option that the call is about, if any.
 */
export function prepareCall(usage: Usage, options: object, option = '') {
  const keys = [usage.path, `${usage.path} ${option}`];
  const special = SPECIAL.filter(([pattern]) => keys.some((key) => pattern.test(key)));
  const given = Object.assign({ ...USUAL }, ...special.map(([, values]) => values));
  const make = (name: string, type: string, seed: number): unknown => {
    const value = given[name] ?? (type.includes('Array') ? sample([3, 3, 3], seed) : 2);
    return typeof value === 'function' ? value() : value;
  };
  const inputs = (usage.parameters ?? []).flatMap(({ name, type }, at) => {
    if (type === '') return [];
    if (!name.startsWith('...')) return [make(name, type, at + 2)];
    return (given[name]?.() as unknown[] | undefined) ?? [1, 2].map((seed) => make('', type, seed));
  });

  const names = usage.path.split('.');
  let owner: object = nd;
  if (usage.receiver === 'rng') owner = nd.random.defaultRng(1);
  else if (usage.receiver !== 'nd') owner = nd.asarray(make(usage.receiver, 'NDArray', 1) as never);
  for (const name of names.slice(0, -1)) owner = Reflect.get(owner, name);
  const run = () => {
    const all = { ...given.options, ...options };
    const result = Reflect.get(owner, names[names.length - 1]).call(owner, ...inputs, all);
    if (names[0] === 'optim') return takeSteps(result);
    return given.callWith ? result(...given.callWith) : result;
  };
  return { inputs: [owner, ...inputs], run };
}
