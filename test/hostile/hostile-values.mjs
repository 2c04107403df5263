// What the mutations draw from.

import * as nd from 'stridewise';
import { array, list, made, record, value } from './recipes.mjs';

export const DTYPES = [
  ...['bool', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'],
  ...['float16', 'bfloat16', 'float32', 'float64', 'complex64', 'complex128'],
];

export const SMALL_NUMBERS = [0, 0, 1, 1, -1, 2, 2, -2, 3, 4, 5, 0.5, 33];

/** As a size, each is either refused or quick. */
export const EDGE_NUMBERS = [
  ...[NaN, Infinity, -Infinity, -0, 1.5, -0.5, 5e-324, 1e-300, 1e300, -1e300, 255, -129],
  ...[2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 32 + 1, 2 ** 40, 2 ** 53 - 1, 2 ** 53],
  ...[-(2 ** 53), 2 ** 63, -(2 ** 63), 2 ** 64],
];

const BIGINTS = [0n, 1n, -1n, 3n, 2n ** 53n, 2n ** 63n, -(2n ** 63n), 2n ** 64n, 10n ** 400n];

const TEXTS = [
  ...['', ' ', ':', '::0', '::-1', '1:', '...', '-9e99:9e99', '::9007199254740993', '1', 'x', '\0'],
  ...['ij,jk', 'ii->i', '...i,...i', 'i,i,i->', '->', '\ud800', 'a'.repeat(70_000)],
  ...['__proto__', 'constructor', 'toString', 'hasOwnProperty'],
];

export const PRIMITIVES = [undefined, null, true, false, Symbol('hostile'), ...BIGINTS, ...TEXTS];

/** Sizes on either side of a vector's width. */
export const LENGTHS = [0, 0, 1, 1, 2, 3, 4, 7, 17, 33];

export const ODD_SHAPES = [
  [],
  [0],
  [0, 0],
  [3, 0, 2],
  [0, 2 ** 40],
  [2 ** 40, 0],
  [2 ** 24, 0, 2 ** 24],
  [2 ** 40, 0, 0],
  [1100],
  new Array(31).fill(1),
];

function circular(container, key) {
  container[key] = container;
  return container;
}

function nest(depth, wrap) {
  let nested = 1;
  for (let level = 0; level < depth; level++) nested = wrap(nested);
  return nested;
}

function escaped() {
  let x;
  nd.compile((given) => {
    x = nd.keep(given.add(1));
  })(nd.ones(2));
  return x;
}

function revoked() {
  const { proxy, revoke } = Proxy.revocable([], {});
  revoke();
  return proxy;
}

const deep = nest(20_000, (inner) => [inner]);

const MAKERS = {
  date: () => new Date(0),
  regexp: () => /a/,
  map: () => new Map([[1, 2]]),
  set: () => new Set([0]),
  error: () => new Error('a value'),
  promise: () => Promise.resolve(1),
  function: () => () => 1,
  asyncFunction: () => async () => nd.ones(1),
  generatorFunction: () => function* () {},
  boxed: () => Object(1),
  bare: () => Object.create(null),
  complex: () => ({ re: 1, im: NaN }),
  halfComplex: () => ({ re: '1', im: 1n }),
  arrayLike: () => ({ length: 2 ** 32, 0: 1 }),
  holes: () => new Array(3),
  manyHoles: () => new Array(2 ** 32 - 1),
  long: () => new Array(300).fill(0),
  ragged: () => [[1], [2, 3], 4],
  circularList: () => circular([], 0),
  circularRecord: () => circular({}, 'axis'),
  deep: () => deep,
  repeatedRows: () => nest(30, (inner) => [inner, inner, inner]),
  protoKey: () => JSON.parse('{ "__proto__": [1] }'),
  dataView: () => new DataView(new ArrayBuffer(8)),
  sharedBuffer: () => new SharedArrayBuffer(8),
  clamped: () => new Uint8ClampedArray(2),
  unaligned: () => Buffer.alloc(17).subarray(1),
  counterfeit: () => Object.create(nd.NDArray.prototype),
  counterfeitBytes: () => Object.create(Uint8Array.prototype),
  generator: () => nd.random.defaultRng(1),
  escaped,
  revoked,
};

export const ODDITIES = [
  list([]),
  list([list([])]),
  record({}),
  ...Object.entries(MAKERS).map(([name, make]) => made(name, make)),
];

export const SIGNAL = made('signal', (scene) => scene.controller.signal);

/** All that is ever given as a path: names in the run's folder, and values that name nothing. */
export const PATHS = [
  ...['x.npy', 'data.npz', 'model.safetensors', 'prices.csv', 'new.tsv', 'absent/x.npy', '.'].map(
    (name) => ({ kind: 'path', name }),
  ),
  value(undefined),
  value(null),
  record({}),
];

export function smallArray(dice, shape) {
  const values = Array.from({ length: 5 }, () => dice.pick(SMALL_NUMBERS));
  return array(dice.pick(DTYPES), shape, values);
}
