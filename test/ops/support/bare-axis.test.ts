// A bare axis, alone or before the options, means the same as `{ axis }`.

import * as nd from 'stridewise';
import { call, callMethod, expectCode, expectResult, expectValues, toDense } from '../../support';

const x = nd.array([
  [3, 1, 4],
  [1, 5, 9],
]);
const words = (text) => text.split(/\s+/);
const rows = (names, operands, options) => words(names).map((name) => [name, operands, options]);

/** Each op, its arguments before the axis, and options that change its result where it has any. */
const OPS = [
  ...rows(
    `sum nansum prod nanprod mean nanmean min max amin amax nanmin nanmax ptp any all countNonzero
    argmin argmax nanargmin nanargmax var std nanvar nanstd average median nanmedian logsumexp`,
    [x],
    { keepdims: true },
  ),
  ...rows('cumsum cumprod nancumsum nancumprod', [x], { dtype: 'float32' }),
  ...rows('cumulativeSum cumulativeProd', [x], { includeInitial: true }),
  ...rows('quantile nanquantile percentile nanpercentile', [x, 0.3], { method: 'higher' }),
  ...rows('sort argsort', [x], { descending: true }),
  ...rows('partition argpartition', [x, 1], {}),
  ...rows('topK', [x, 1], { largest: false }),
  ...rows('softmax logSoftmax', [x], {}),
  ...rows('standardize', [x], { ddof: 1 }),
  ...rows('concatenate concat stack', [[x, x.negative()]], { dtype: 'float32' }),
  ...rows('append', [x, x.negative()], {}),
];

const densely = (result) =>
  nd.isNDArray(result)
    ? toDense(result)
    : { values: toDense(result.values), indices: toDense(result.indices) };

describe.each(OPS)('%s', (name, operands, options) => {
  test.each([0, 1, -1])('takes the bare axis %p', (axis) => {
    expectResult(call(name, ...operands, axis), densely(call(name, ...operands, { axis })));
    const expected = densely(call(name, ...operands, { axis, ...options }));
    expectResult(call(name, ...operands, axis, options), expected);
    expectResult(call(name, ...operands, axis, { axis: undefined, ...options }), expected);
    expectResult(call(name, ...operands, undefined, { axis, ...options }), expected);
    if (name in x) expectResult(callMethod(x, name, ...operands.slice(1), axis, options), expected);
  });

  test('refuses an axis given twice, and anything after the options', () => {
    const refusal = (...args) =>
      expectCode(() => call(name, ...operands, ...args), 'ERR_ND_ARGUMENT');
    expect(refusal(0, { axis: 0 })).toMatch('the axis is given twice');
    expect(refusal(null, { axis: 1 })).toMatch('the axis is given twice');
    expect(refusal({ axis: 0 }, options)).toMatch('surplus');
    expect(refusal(0, options, 1)).toMatch('surplus');
    expect(refusal(0, { axes: 1 })).toMatch('unknown option');
  });
});

test('several axes, or null, may come before the options', () => {
  expectValues(x.sum([0, 1], { keepdims: true }), 'float64', [[23]]);
  expectValues(x.sum(null, { dtype: 'int8' }), 'int8', 23);
  expectValues(nd.concatenate([[[1]], [2]], null, { dtype: 'float32' }), 'float32', [1, 2]);
});

test('out after a bare axis is written and returned', () => {
  const out = nd.zeros([3]);
  expect(x.sum(0, { out })).toBe(out);
  expectValues(out, 'float64', [4, 6, 13]);
});

test.each(['concatenate', 'stack'])('%s takes no second array for an axis', (name) => {
  for (const second of [x, nd.array(0), [0], new Int32Array(1)]) {
    expect(expectCode(() => call(name, x, second), 'ERR_ND_ARGUMENT')).toMatch('[a, b]');
  }
});
