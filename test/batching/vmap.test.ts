import { inspect } from 'node:util';
import * as nd from 'stridewise';
import { normal } from '../derivatives/listed-cases';
import { randomProgram } from '../derivatives/random-programs';
import { expectCode } from '../support';

const rows = () => nd.arange(6).reshape([2, 3]);

test('random programs that write through views give what a loop does', () => {
  const [xs, ys] = normal([3, 4, 4], [4, 2, 4])();
  for (let seed = 0; seed < 200; seed++) {
    const program = randomProgram(seed);
    const overBoth = nd.vmap(nd.vmap(program, { inAxes: [null, 1] }), { inAxes: [0, null] });
    const results = overBoth(xs, ys);
    for (const [i, j] of [
      [0, 0],
      [2, 1],
      [1, 0],
    ]) {
      for (const [at, expected] of program(xs.get(i), ys.get(':', j)).entries()) {
        nd.testing.assertAllclose(results[at].get(i, j), expected, { atol: 1e-12 });
      }
    }
  }
});

test('the function is called once, and each op is one pass over the batch', () => {
  const shapes: unknown[] = [];
  const layer = (x: nd.NDArray, w: nd.NDArray) => shapes.push(x.shape) && x.matmul(w).max(-1);
  const plan = nd
    .compile(nd.vmap(layer, { inAxes: [0, null] }))
    .explain(nd.ones([50, 8]), nd.ones([8, 4]));
  expect(shapes).toEqual([[8]]);
  expect(plan).toContain('passes: 2,');
});

test('inAxes and outAxes follow lists and objects', () => {
  const fn = ({ x, y, label }, factor: number) => ({ sum: x.add(y).multiply(factor), y, label });
  const mapped = nd.vmap(fn, {
    inAxes: [{ x: -1, y: null, label: null }, null],
    outAxes: { sum: 1, y: 0, label: null },
  });
  const { sum, y, label } = mapped({ x: rows(), y: nd.array([10, 20]), label: 'a' }, 2);
  expect([sum.toArray(), y.shape, label]).toEqual([
    [
      [20, 22, 24],
      [46, 48, 50],
    ],
    [3, 2],
    'a',
  ]);
});

test('an empty batch gives empty results', () => {
  const [sorted, total] = nd.vmap((x) => [x.sort(), nd.zeros(2).set(0, x.sum())])(nd.zeros([0, 3]));
  expect([sorted.shape, total.shape]).toEqual([
    [0, 3],
    [0, 2],
  ]);
});

test('each item may write to its own part of an argument', () => {
  const x = rows();
  nd.vmap((row) => row.set(0, row.get(2)))(x);
  expect(x.toArray()).toEqual([
    [2, 1, 2],
    [5, 4, 5],
  ]);
});

test('what the items share may be read, and used as a mask', () => {
  const mask = nd.array([true, false, true]);
  expect(
    nd
      .vmap((row) => row.get(mask).multiply(mask.sum().toNumber()))(rows())
      .toArray(),
  ).toEqual([
    [0, 4],
    [6, 10],
  ]);
});

test('it works around a compiled function, and in a job', async () => {
  const mapped = nd.vmap(nd.compile((row) => row.cumsum().get(-1)));
  expect(mapped(rows()).toArray()).toEqual([3, 12]);
  expect((await nd.offload(() => mapped(rows()))).toArray()).toEqual([3, 12]);
});

const written = (row: nd.NDArray) => nd.zeros(3).set(':', row);

test.each<[string, (row: nd.NDArray) => unknown]>([
  ['item', (row) => row.item(0)],
  ['toArray', (row) => written(row).toArray()],
  ['data', (row) => written(row).data],
  ['toTypedArray', (row) => written(row).toTypedArray()],
  ['a list of items', (row) => nd.array([row.get(0), 1]).item(0)],
  ['encode', (row) => nd.encode(written(row), 'npy')],
  ['toMessage', (row) => nd.toMessage(written(row))],
  ['toStrided', (row) => nd.toStrided(written(row))],
  ['allclose', (row) => nd.allclose(written(row), 0)],
  ['a mask', (row) => row.get(row.greater(1))],
  ['unique', (row) => nd.unique(row)],
  ['a draw', () => nd.random.defaultRng(1).random()],
  ['a job', (row) => nd.offload(() => row)],
  ['a write to a captured array', (row) => captured.set(':', row)],
])('%s throws, since the items differ', (_, fn) => {
  expectCode(() => nd.vmap(fn)(rows()), 'ERR_ND_TRACE');
  expect(captured.toArray()).toEqual([0, 0, 0]);
});

const captured = nd.zeros(3);

test('an item prints as its shape, and cannot be used once it has escaped', () => {
  const kept: nd.NDArray[] = [];
  const texts: string[] = [];
  nd.vmap((row) => {
    kept.push(nd.keep(row.add(1)), written(row));
    texts.push(...kept.map((x) => inspect(x)));
    return row;
  })(rows());
  expect(texts).toEqual([expect.stringMatching(/ERR_ND_TRACE.*shape=\[3\]/), texts[0]]);
  expect(expectCode(() => kept[0].sum(), 'ERR_ND_TRACE')).toContain('escaped from vmap');
  expectCode(() => kept[1].sum(), 'ERR_ND_DISPOSED');
});

test.each<[object, unknown[], string, RegExp]>([
  [{}, [rows(), nd.ones(3)], 'ERR_ND_SHAPE', /argument 0 has 2, and argument 1 has 3/],
  [{}, [rows(), 5], 'ERR_ND_SHAPE', /argument 1 has no axis/],
  [{ inAxes: [0] }, [rows(), rows()], 'ERR_ND_ARGUMENT', /1 entries, for 2/],
  [{ inAxes: null }, [rows()], 'ERR_ND_ARGUMENT', /no argument/],
  [{ inAxes: 2 }, [rows()], 'ERR_ND_AXIS', /^vmap: axis 2/],
  [{ outAxes: 2 }, [rows()], 'ERR_ND_AXIS', /^vmap: axis 2/],
  [{ outAxes: null }, [rows()], 'ERR_ND_VALUE', /differs from item to item/],
  [{ inAxes: [0, null] }, [rows(), nd.ones(2)], 'ERR_ND_SHAPE', /^add: shapes \[3\] and \[2\]/],
])('%j with bad arguments throws', (options, args, code, message) => {
  const mapped = nd.vmap((a, b = 1) => a.add(b), options);
  expect(expectCode(() => mapped(...args), code)).toMatch(message);
});

test('an array that each item wrote to never shows its old values', () => {
  let kept!: nd.NDArray;
  const filled = nd.vmap((x) => {
    kept = nd.keep(nd.zeros(1));
    return kept.fill(x);
  })([1, 2]);
  expect(filled.toArray()).toEqual([[1], [2]]);
  expectCode(() => kept.toArray(), 'ERR_ND_DISPOSED');
  const throughData = nd.vmap((x) => {
    const row = nd.zeros(1);
    const { data } = row;
    return row.fill(x).add(data);
  });
  expectCode(() => throughData([1, 2]), 'ERR_ND_TRACE');
});
