// Mistakes that come from NumPy or from plain JavaScript, and the mend that each message names.

import * as nd from 'stridewise';
import { expectCode, expectValues } from '../support';

const x = nd.arange(6).reshape([2, 3]);
const rng = nd.random.defaultRng(1);

test.each([(a) => a + a, (a) => a * 2, (a) => a < 1, (a) => -a])('%s names the methods', (use) => {
  expect(expectCode(() => use(x), 'ERR_ND_SHAPE')).toMatch('a.add(b)');
});

test.each([
  () => x.transpose(1, 0),
  () => x.reshape(3, 2),
  () => x.reshape(3, 2, 1),
  () => x.broadcastTo(2, 3),
  () => x.expandDims(0, 1),
  () => x.tile(2, 2),
  () => x.sum(0, 1),
  () => nd.zeros(2, 3),
  () => nd.ones(2n, 3n),
  () => nd.empty(2, 3, 4),
  () => nd.full(2, 3, 7),
  () => nd.array(1, 2, 3),
  () => nd.array([1, 2], [3, 4]),
  () => nd.vstack(x, x),
  () => nd.concatenate(x, x),
  () => nd.stack(x, x, x, x),
  () => rng.random(2, 3),
  () => rng.normal(0, 1, 2, 3),
])('%s names the brackets', (mistake) => {
  expect(expectCode(mistake, 'ERR_ND_ARGUMENT')).toMatch('brackets');
});

test.each([() => x.roll(2, 1), () => nd.zeros(2, 'int8')])(
  '%s does not, since they would not mend it',
  (mistake) => {
    expect(expectCode(mistake, 'ERR_ND_ARGUMENT')).not.toMatch('brackets');
  },
);

test('an array kept on `this` past its scope names keep', () => {
  const model = {};
  nd.scope(() => {
    model.weights = nd.ones(2);
  });
  expect(expectCode(() => model.weights.sum(), 'ERR_ND_DISPOSED')).toMatch('keep()');
});

test('an array of another copy of the package names the two copies', () => {
  let other = nd;
  jest.isolateModules(() => {
    other = require('stridewise');
  });
  const foreign = other.ones([2, 3]);
  const uses = [
    () => x.add(foreign),
    () => x.add(1, { out: foreign }),
    () => x.get(foreign),
    () => nd.array([foreign]),
    () => nd.stack([x, foreign]),
    () => nd.keep(foreign),
    () => nd.expect(foreign),
    () => nd.compile((y) => y)(foreign),
  ];
  for (const use of uses) expect(expectCode(use, 'ERR_ND_ARGUMENT')).toMatch('two copies');
  expect(nd.fromMessage(other.toMessage(foreign).message)).toEqual(nd.ones([2, 3]));
  expect(expectCode(() => x.roll(1, x), 'ERR_ND_ARGUMENT')).not.toMatch('two copies');
});

test.each(['0', '5', '-1', "'1:'", "':'", "'...'", '[0, 1]', 'x.greater(2)'])(
  'x[%s] is undefined, and an assignment names set, outside strict mode too',
  (index) => {
    const run = (code) => () => new Function('x', code)(x);
    expect(run(`return x[${index}]`)()).toBeUndefined();
    expect(expectCode(run(`x[${index}] = 9`), 'ERR_ND_INDEX')).toMatch('x.set(i, value)');
    expectValues(x.ravel(), 'float64', [0, 1, 2, 3, 4, 5]);
  },
);

test('other properties behave as on any object', () => {
  const y = nd.ones(1);
  y.label = 'bias';
  expect([y.label, x.label, y.length, y.valueOf() === y]).toEqual([
    'bias',
    undefined,
    undefined,
    true,
  ]);
});

test('structuredClone names copy and toMessage', () => {
  expect(() => structuredClone({ x })).toThrow(/copy\(\).*toMessage\(\)/);
});
