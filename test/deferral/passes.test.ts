// What deferral saves, and what it costs: passes over memory, and memory itself.

import * as nd from 'stridewise';
import { expectCode } from '../support';
import { probe } from '../support/probe';

const SIDE = 256;
const BYTES = SIDE * SIDE * 8;

function stored(seed: number, shape = [SIDE, SIDE]): nd.NDArray {
  return nd.random.defaultRng(seed).random(shape);
}

/** How many elementwise passes `run` makes. Plain copies are not counted. */
function passesOf(run: () => unknown): number {
  const { paths } = probe(() => void run(), { path: 'rowByRow' });
  return paths.rowByRow ?? 0;
}

/** How many arrays of about SIDE × SIDE `run` had at once, which its scope leaves in the pool. */
function arraysOf(run: () => unknown): number {
  nd.trim();
  nd.scope(() => void run());
  return Math.round(nd.memory().pooledBytes / BYTES);
}

const [a, b] = [stored(1), stored(2)];

describe('a chain', () => {
  test.each<[string, () => nd.NDArray]>([
    ['arithmetic', () => a.multiply(2).add(b).multiply(a).subtract(1).tanh()],
    ['casts', () => a.astype('float32').add(1).astype('int32').add(b)],
    ['where', () => nd.where(a.greater(b).logicalOr(a.less(0.1)), a.exp(), b.negative())],
    ['a transpose', () => a.exp().T.add(b)],
    ['a slice', () => a.exp().add(b).get('1:, ::-1').multiply(3)],
    ['a reshape', () => a.exp().reshape([-1, 4]).add(1)],
    ['a fill', () => nd.fullLike(a, 3).add(a)],
    ['a result that is used twice', (t = a.exp()) => t.multiply(t.add(1))],
  ])('with %s is one pass and one array', (_, chain) => {
    expect(passesOf(chain)).toBe(0);
    expect(passesOf(() => nd.evaluate(chain()))).toBe(1);
    expect(arraysOf(() => nd.evaluate(chain()))).toBe(1);
  });

  const out = stored(3);
  test.each<[string, (t: nd.NDArray) => unknown]>([
    ['set', (t) => out.set('1:', t.get(':-1'))],
    ['out', (t) => nd.add(t, a, { out })],
    ['a sum', (t) => t.sum()],
    ['a mean of columns', (t) => t.mean(0)],
    ['an argmax of rows', (t) => t.argmax(1)],
  ])('that ends in %s takes no array', (_, finish) => {
    expect(arraysOf(() => finish(a.subtract(b).square()))).toBe(0);
  });

  test('of any length is cut into passes that fit', () => {
    let y = a;
    const passes = passesOf(() => {
      for (let step = 0; step < 1000; step++) y = step % 2 ? y.negative() : y.add(b).subtract(b);
      nd.evaluate(y);
    });
    expect(passes).toBeLessThan(100);
    expect(nd.allclose(y, a)).toBe(true);
  });

  test.each<[string, (row: nd.NDArray) => nd.NDArray]>([
    ['are then written', (row) => row],
    ['are typed arrays', (row) => nd.asarray(row.astype('float32').toTypedArray())],
  ])('of many squares of rows that %s fits its passes', (_, prepare) => {
    const matrix = nd.full([100, 4096], 3).roll(1);
    let total: nd.NDArray = nd.zeros(4096);
    for (let row = 0; row < 40; row++) {
      total = total.add(nd.square(prepare(matrix.get(row)), { dtype: 'float64' }));
    }
    matrix.set(39, 0, 1);
    expect(total.item(0)).toBe(360);
  });

  test('is not deferred below 2,048 elements', () => {
    const sizes = [2047, 2048].map((size) => stored(1, [size]));
    expect(sizes.map((x) => passesOf(() => x.add(1)))).toEqual([1, 0]);
  });
});

test('a result that is used again and again is computed only twice', () => {
  const [shared, out] = [a.exp(), stored(3)];
  const use = () => nd.add(shared, b, { out });
  expect([use, use, use, use].map(passesOf)).toEqual([1, 2, 1, 1]);
});

test('parts of a result are computed where they are read, until they add up to the whole', () => {
  const pixels = stored(9, [SIDE, SIDE, 3]);
  const sumOf = (channels: number[]) => {
    const scaled = pixels.exp();
    return channels.map((channel) => scaled.get('...', channel)).reduce((x, y) => x.add(y));
  };
  expect(arraysOf(() => nd.evaluate(sumOf([0, 1, 2])))).toBe(1);
  expect(nd.allclose(sumOf([0, 1, 2]), pixels.exp().sum(2))).toBe(true);

  const rows = stored(10, [8, 4096]).exp();
  const sweep = () => [...rows].map((row) => passesOf(() => nd.evaluate(row.add(1))));
  expect([sweep(), sweep()].flat().filter((passes) => passes === 2)).toEqual([2]);
});

test('a strided copy is stored for its second use', () => {
  const uses = (x: nd.NDArray) => [x.sum(), x.max(), x.min()];
  expect(arraysOf(() => uses(a.T.copy()))).toBe(1);
  expect(arraysOf(() => uses(a.multiply(2)))).toBe(0);
});

test('trim computes a deferred result, which then lets go of its operand', () => {
  const source = stored(7);
  const mask = source.greater(0.5);
  source.dispose();
  expect(passesOf(() => nd.trim())).toBeGreaterThan(0);
  expect(passesOf(() => nd.evaluate(mask))).toBe(0);
});

describe('a write to an operand', () => {
  test('does not copy it again and again for the sake of a dropped mask', () => {
    const x = stored(8);
    const step = () => x.set(0, 0, x.greater(0.5).sum().divide(x.size));
    expect([step, step, step].map(arraysOf)).toEqual([1, 0, 0]);
  });

  test('copies only the rows that were read', () => {
    const matrix = stored(4);
    const expected = matrix.get(':16').roll(0).multiply(2).toArray();
    let rows: nd.NDArray = matrix;
    const copies = arraysOf(() => {
      rows = matrix.get(':16').multiply(2);
      matrix.set(0, 0, 5);
      expect(rows.toArray()).toEqual(expected);
    });
    expect(copies).toBe(0);
  });

  test('copies the array once, however many results read it', () => {
    const u = stored(5);
    const step = () => u.set('1:-1', u.get(':-2').add(u.get('2:')).add(u.get('1:-1')));
    expect(arraysOf(step)).toBe(1);
    expect(passesOf(step)).toBe(1);
  });

  test('copies nothing once those results are computed or disposed', () => {
    const u = stored(6);
    const [computed, disposed] = [u.add(1), u.add(2)];
    nd.evaluate(computed);
    disposed.dispose();
    expect(arraysOf(() => u.set(0, 0, 1))).toBe(0);
  });
});

test.each([
  ['as large as the result', new Float64Array(4096)],
  ['smaller than the result', new Uint8Array(4096)],
  ['shared', new Uint8Array(new SharedArrayBuffer(4096))],
])('a typed array that is %s is read at the call', (_, values) => {
  const y = nd.multiply(values.fill(3), 0.5);
  values.fill(7);
  expect(y.max().item()).toBe(1.5);
});

test('an error comes from the call that caused it', () => {
  const pending = () => a.multiply(100).astype('int32');
  expectCode(() => pending().add(stored(1, [3])), 'ERR_ND_SHAPE');
  expectCode(() => a.add(1).bitwiseAnd(1), 'ERR_ND_DTYPE');
  expectCode(() => pending().add(2 ** 40), 'ERR_ND_VALUE');
  expectCode(() => pending().power(pending().negative()), 'ERR_ND_VALUE');
  expectCode(
    () =>
      nd
        .ones(1)
        .broadcastTo([2 ** 26, 2 ** 26])
        .add(1),
    'ERR_ND_TOO_LARGE',
  );
});

test('a job sees a deferred input as it was at the call', async () => {
  const source = nd.ones([SIDE, SIDE]).roll(1);
  const doubled = source.multiply(2);
  const job = nd.offload(() => doubled.sum());
  source.fill(0);
  doubled.fill(0);
  expect((await job).item()).toBe(2 * SIDE * SIDE);
});

describe('evaluate', () => {
  test('computes each array once, and returns nothing', () => {
    const [x, y] = [a.exp(), b.exp()];
    expect(passesOf(() => expect(nd.evaluate(x, y.T, x, a)).toBeUndefined())).toBe(2);
  });

  test('takes only live arrays', () => {
    const disposed = a.add(1);
    disposed.dispose();
    expectCode(() => nd.evaluate(disposed), 'ERR_ND_DISPOSED');
    expectCode(() => nd.evaluate([a] as never), 'ERR_ND_ARGUMENT');
  });

  test('can stay in a function that is compiled', () => {
    const f = nd.compile((x: nd.NDArray) => {
      const y = x.add(1);
      nd.evaluate(y);
      return y;
    });
    expect(nd.arrayEqual(f(a), a.add(1))).toBe(true);
  });
});
