// Each kind of fault that the fuzzer has found, as a direct test.

import * as nd from 'stridewise';
import { call, expectCode } from '../support';

test.each<[string, (lazy: <T extends object>(given: T) => T) => unknown]>([
  ['a shape', (lazy) => nd.zeros(lazy([2]))],
  ['a list of arrays', (lazy) => nd.concat(lazy([[1]]))],
  ['inherited options', (lazy) => nd.sum([1], Object.create(Object.create(lazy({ axis: 0 }))))],
  ['coordinates', (lazy) => nd.ravelMultiIndex(lazy([[1]]), [2])],
  ['a layout', (lazy) => nd.fromStrided(lazy({ data: [1], shape: [1] }))],
  ['a list of coordinates', (lazy) => nd.histogramdd(lazy([[0, 1], nd.arange(2)]))],
  ['a message', (lazy) => nd.fromMessage(lazy(nd.toMessage([1]).message))],
])('an array made by a getter in %s outlives the op', (_name, use) => {
  const made: nd.NDArray[] = [];
  use((given) => {
    for (const [key, value] of Object.entries(given)) {
      Object.defineProperty(given, key, { get: () => made.push(nd.ones(1)) && value });
    }
    return given;
  });
  expect(new Set(made.map((x) => x.item()))).toEqual(new Set([1]));
});

test('a member that is used on another value says so', () => {
  const proxy = new Proxy(nd.ones(2), {});
  const { random } = nd.random.defaultRng(1);
  const { at } = nd.tensorsAlongDimension([1], 0);
  const uses = [
    () => proxy.shape,
    () => proxy.dispose(),
    () => `${proxy}`,
    () => random(),
    () => at(0),
  ];
  for (const use of uses) expect(expectCode(use, 'ERR_ND_ARGUMENT')).toMatch(/a member of/);
});

test.each([-8, 1.5, 99])('a typed array that claims a length of %s is refused', (value) => {
  const values = Object.defineProperty(new Uint8Array(4), 'length', { value });
  expectCode(() => nd.asarray(values), 'ERR_ND_ARGUMENT');
});

test('a compiled function cannot return an endless list', () => {
  expectCode(
    nd.compile(() => new Array(2 ** 32 - 1)),
    'ERR_ND_TOO_LARGE',
  );
});

test('minimize refuses a vast list of bounds without reading it', () => {
  const bounds = new Array(2 ** 32 - 1);
  expectCode(() => nd.optimize.minimize((x) => x.sum(), [0, 0], { bounds }), 'ERR_ND_SHAPE');
});

test('applyAlongAxis refuses endless empty lanes', () => {
  expectCode(() => nd.applyAlongAxis((x) => x, 0, nd.zeros([0, 2 ** 40])), 'ERR_ND_TOO_LARGE');
});

describe('a list gives the same outcome traced and eager', () => {
  test.each([
    ['repeat', [1, 1.5], 'ERR_ND_VALUE'],
    ['repeat', [1, Number.NaN], 'ERR_ND_VALUE'],
    ['repeat', [1, -1], 'ERR_ND_VALUE'],
    ['delete', [0, 0.5], 'ERR_ND_INDEX'],
    ['delete', [0, Infinity], 'ERR_ND_INDEX'],
  ] as const)('%s by %j', (name, list, code) => {
    const body = () => call(name, [7, 8], list);
    expectCode(body, code);
    expectCode(nd.compile(body), code);
  });

  test.each([
    ['repeat', [true, false], [7]],
    ['delete', [[0], [0]], [8]],
  ])('%s by %j', (name, list, expected) => {
    const body = () => call(name, [7, 8], list);
    expect([body().toArray(), nd.compile(body)().toArray()]).toEqual([expected, expected]);
  });
});

test('a sample that empties itself as histogramdd reads it is refused', () => {
  const sample = [[0, 1]];
  Object.defineProperty(sample, 0, {
    get() {
      sample.length = 0;
      return [0, 1];
    },
  });
  expectCode(() => nd.histogramdd(sample), 'ERR_ND_SHAPE');
});
