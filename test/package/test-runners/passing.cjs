// Tests that must pass under Jest and Vitest. Under jsdom, and in Jest's sandbox, what Node's own
// modules return comes from another realm than the typed arrays and objects that are made here.
const assert = require('node:assert');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const path = require('node:path');
const vm = require('node:vm');
const nd = require('stridewise');

const SHAPES = [[], [1], [1, 1], [2], [2, 1], [2, 3], [0], [0, 2], [0, 3]];

/** No two of them are equal. */
const makeArrays = () =>
  SHAPES.flatMap((shape) => [
    nd.ones(shape),
    nd.ones(shape, { dtype: 'int8' }),
    ...(shape.includes(0) ? [] : [nd.full(shape, Number.NaN)]),
  ]);

/** `same` says whether the two must be equal. */
const matcher = (name) => (a, b, same) => (same ? expect(a) : expect(a).not)[name](b);
const COMPARISONS = {
  toEqual: matcher('toEqual'),
  toStrictEqual: matcher('toStrictEqual'),
  toMatchObject: matcher('toMatchObject'),
  deepEqual: (a, b, same) => (same ? assert.deepEqual : assert.notDeepEqual)(a, b),
  deepStrictEqual: (a, b, same) =>
    (same ? assert.deepStrictEqual : assert.notDeepStrictEqual)(a, b),
};
// Vitest's `expect` is also chai's.
if (expect(0).to) COMPARISONS.chai = matcher('eql');

test.each(Object.keys(COMPARISONS))('%s tells every array from every other', (name) => {
  const count = makeArrays().length;
  for (let left = 0; left < count; left++) {
    for (let right = 0; right < count; right++) {
      COMPARISONS[name](makeArrays()[left], makeArrays()[right], left === right);
    }
  }
});

test("the manual's serializer puts the dtype and shape in a snapshot", () => {
  const x = nd.array([1.5], { dtype: 'float32' });
  expect(x).toMatchInlineSnapshot(`
    [
      1.5,
    ]
  `);
  expect.addSnapshotSerializer({
    test: nd.isNDArray,
    print: (y, print) => print({ dtype: y.dtype, shape: y.shape, values: y.toArray() }),
  });
  expect(x).toMatchInlineSnapshot(`
    {
      "dtype": "float32",
      "shape": [
        1,
      ],
      "values": [
        1.5,
      ],
    }
  `);
});

test('nd.testing fails with the values', () => {
  nd.testing.assertAllclose(nd.sqrt([4]), [2]);
  expect(() => nd.testing.assertArrayEqual([1, 2], [1, 3])).toThrow('actual 2, desired 3');
});

test('values from any realm go in and come out', () => {
  const foreign = vm.runInNewContext('[new Float32Array([1, 2]), [[1], [2]], { dtype: "int8" }]');
  const [typed, lists, options] = foreign;
  expect(nd.asarray(typed).add(lists).toArray()).toEqual([
    [2, 3],
    [3, 4],
  ]);
  expect(nd.frombuffer(Buffer.from([1, 255]), options).toArray()).toEqual([1, -1]);
  expect(nd.frombuffer(typed.buffer, { dtype: 'float32' }).sum().item()).toBe(3);
  expect(nd.scope(() => Object.assign(options, { x: nd.ones(1) })).x.item()).toBe(1);
  for (const size of [2, 2 ** 20]) {
    expect(nd.ones(size).toTypedArray()).toBeInstanceOf(Float64Array);
    expect(nd.ones(size).data).toBeInstanceOf(Float64Array);
  }
});

test("errors are of this realm's classes, those of jobs and kernels too", async () => {
  expect(() => nd.add([1, 2], [1, 2, 3])).toThrow(RangeError);
  expect(() => nd.take([1], nd.array([5]))).toThrow(RangeError);
  await expect(nd.offload(() => nd.take([1], nd.array([5])))).rejects.toThrow(RangeError);
  expect(await nd.offload(() => nd.arange(3).sum())).toEqual(nd.array(3));
});

describe('files', () => {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'stridewise-'));
  afterAll(() => fs.rmSync(folder, { recursive: true }));
  const x = nd.arange(6).reshape([3, 2]).divide(4);

  test.each(['npy', 'npz', 'safetensors'])('.%s is saved and loaded', async (format) => {
    const file = path.join(folder, `x.${format}`);
    const saved = format === 'npy' ? x : { größe: x };
    await nd.save(file, saved);
    expect(await nd.load(file)).toEqual(saved);
    expect(nd.loadSync(file)).toEqual(saved);
    expect(nd.decode(nd.encode(saved, format), format)).toEqual(saved);
  });

  test('CSV is saved and loaded', async () => {
    const file = path.join(folder, 'x.csv');
    await nd.saveCsv(file, x);
    expect((await nd.loadCsv(file)).values).toEqual(x);
    fs.writeFileSync(file, 'größe,"b"\n1.5,"2"\n');
    expect(await nd.loadCsv(file)).toEqual({
      columns: ['größe', 'b'],
      values: nd.array([[1.5, 2]]),
    });
  });
});
