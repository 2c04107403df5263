import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as arrow from 'apache-arrow';
import ndarray from 'ndarray';
import sharp from 'sharp';
import * as nd from 'stridewise';
import {
  DTYPES,
  expectArray,
  expectCode,
  expectValues,
  place,
  randomDense,
  WRITABLE_LAYOUTS,
} from '../support';
import { isMusl } from '../support/platform';

const run = (...path: string[]): string =>
  execFileSync(process.execPath, [join(__dirname, ...path)], { encoding: 'utf8' });
const send = (...args: Parameters<typeof nd.toMessage>): nd.NDArray => {
  const { message, transfer } = nd.toMessage(...args);
  return nd.fromMessage(structuredClone(message, { transfer }));
};

describe('Arrow', () => {
  const pairs = new arrow.FixedSizeList(2, new arrow.Field('item', new arrow.Float32(), true));

  test('a plain vector is shared, in both directions', () => {
    const x = nd.array([1, 2, 3, 4], { dtype: 'int16' });
    const view = nd.fromArrow(arrow.makeVector(x.data).slice(1, 3));
    x.set(1, 9);
    expectValues(view, 'int16', [9, 3]);
  });

  test('reads half floats, bits, 64-bit integers, chunks and nothing', () => {
    expectValues(nd.fromArrow(arrow.vectorFromArray([1.5], new arrow.Float16())), 'float16', [1.5]);
    const bits = Array.from({ length: 20 }, (_, index) => index % 3 === 0);
    expectValues(nd.fromArrow(arrow.vectorFromArray(bits).slice(7)), 'bool', bits.slice(7));
    const ids = arrow.vectorFromArray([2n ** 60n + 1n]);
    expectValues(nd.fromArrow(ids.concat(ids)), 'int64', [2n ** 60n + 1n, 2n ** 60n + 1n]);
    expect(nd.fromArrow(arrow.vectorFromArray([], pairs)).shape).toEqual([0, 2]);
  });

  test('a null is never silently a number', () => {
    const vector = arrow.vectorFromArray([1, 2, null, 4], new arrow.Int32());
    expect(expectCode(() => nd.fromArrow(vector.slice(1)), 'ERR_ND_VALUE')).toMatch(/row 1/);
    expectCode(() => nd.fromArrow(vector, { nulls: NaN }), 'ERR_ND_DTYPE');
    expectValues(nd.fromArrow(vector.slice(3)), 'int32', [4]);
    expectValues(
      nd.fromArrow(vector.slice(2).concat(vector), { nulls: -1 }),
      'int32',
      [-1, 4, 1, 2, -1, 4],
    );
    expectValues(nd.fromArrow(vector, { nulls: NaN, dtype: 'float64' }), 'float64', [1, 2, NaN, 4]);
  });

  test('fixed-size lists are rows, through IPC and slices, with nulls at either depth', () => {
    const built = arrow.vectorFromArray([[1, 2], [3, 4], [5, null], null, [7, 8]], pairs);
    const table = arrow.tableFromIPC(arrow.tableToIPC(new arrow.Table({ built })));
    for (const vector of [built, table.getChild('built') as arrow.Vector]) {
      expectValues(nd.fromArrow(vector.slice(1), { nulls: NaN }), 'float32', [
        [3, 4],
        [5, NaN],
        [NaN, NaN],
        [7, 8],
      ]);
      expectCode(() => nd.fromArrow(vector.slice(2, 3)), 'ERR_ND_VALUE');
      const head = vector.slice(0, 2);
      expect(nd.sharesMemory(nd.fromArrow(head), nd.fromArrow(head))).toBe(true);
    }
  });

  test('the shorter columns of a table are padded with nulls', () => {
    const columns = {
      long: arrow.makeVector(new Int8Array(4)),
      floats: arrow.makeVector(Float64Array.of(1, 2)),
      empty: arrow.makeVector(new Float32Array(0)),
      bits: arrow.vectorFromArray([true, false]),
      lists: arrow.vectorFromArray([[1, null]], pairs),
    };
    const chunks = Object.entries(columns).map(([name, { data }]) => [name, data[0]]);
    // A table adds a chunk of nulls to a column, and a batch lengthens the column's own chunk.
    for (const table of [
      new arrow.Table(columns),
      new arrow.RecordBatch(Object.fromEntries(chunks)),
    ]) {
      const column = (name: string) => table.getChild(name as never) as arrow.Vector;
      const read = (vector: arrow.Vector) =>
        nd.fromArrow(vector, { nulls: NaN, dtype: 'float64' }).toArray();
      expect(read(column('floats'))).toEqual([1, 2, NaN, NaN]);
      expect(read(column('floats').slice(1, 3))).toEqual([2, NaN]);
      expect(read(column('empty'))).toEqual([NaN, NaN, NaN, NaN]);
      expect(read(column('bits'))).toEqual([1, 0, NaN, NaN]);
      expect(read(column('lists'))).toEqual([[1, NaN], ...Array(3).fill([NaN, NaN])]);
      expect(expectCode(() => nd.fromArrow(column('floats')), 'ERR_ND_VALUE')).toMatch(/row 2/);
    }
  });

  test('a row that is not null must have its value', () => {
    const nullBitmap = Uint8Array.of(0b101);
    const data = Float64Array.of(1, 2);
    const short = arrow.makeData({ type: new arrow.Float64(), length: 4, data, nullBitmap });
    expectCode(() => nd.fromArrow(arrow.makeVector(short), { nulls: NaN }), 'ERR_ND_ARGUMENT');
  });

  test('refuses other types', () => {
    expectCode(() => nd.fromArrow(arrow.vectorFromArray(['a'])), 'ERR_ND_DTYPE');
    expectCode(() => nd.fromArrow(arrow.vectorFromArray([new Date(0)])), 'ERR_ND_DTYPE');
    expectCode(() => nd.fromArrow(null as never), 'ERR_ND_ARGUMENT');
  });
});

// ONNX Runtime is built only for glibc.
(isMusl ? test.skip : test)('ONNX Runtime takes and gives arrays', () => {
  const results = JSON.parse(run('onnx-session.mjs'));
  expect(results.map(({ dtype }: { dtype: string }) => dtype)).toEqual([
    'float32',
    'uint8',
    'int64',
    'bool',
    'float64',
  ]);
  for (const { result, expected, isShared } of results)
    expect([result, isShared]).toEqual([expected, true]);
  expectValues(
    nd.fromOnnx({ type: 'float16', dims: [1], data: Uint16Array.of(0x3e00) }),
    'float16',
    [1.5],
  );
  expectCode(() => nd.fromOnnx({ type: 'string', dims: [1], data: ['a'] }), 'ERR_ND_DTYPE');
  expectCode(
    () => nd.fromOnnx({ type: 'int8', dims: [3], data: new Int8Array(2) }),
    'ERR_ND_SHAPE',
  );
});

test("sharp's raw pixels go both ways", async () => {
  const image = nd
    .arange(40 * 30 * 3)
    .astype('int32')
    .astype('uint8')
    .reshape([40, 30, 3])
    .get('1:');
  const { data, info } = await sharp(image.data, { raw: { height: 39, width: 30, channels: 3 } })
    .flop()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const flopped = nd.asarray(data, { shape: [info.height, info.width, info.channels] });
  expect(flopped.toArray()).toEqual(image.get(':', '::-1').toArray());
  expect(flopped.data.buffer).toBe(data.buffer);
});

describe('the ndarray package', () => {
  test('views are shared in both directions', () => {
    const theirs = ndarray(Float32Array.of(0, 1, 2, 3, 4, 5), [2, 3])
      .step(1, -2)
      .transpose(1, 0);
    const ours = nd.fromStrided(theirs);
    expectValues(ours, 'float32', [
      [2, 5],
      [0, 3],
    ]);
    ours.set(1, 1, 9);
    expect(theirs.get(1, 1)).toBe(9);

    const x = nd.arange(12).reshape([3, 4]).get('::-1', '1::2');
    const { data, shape, stride, offset } = nd.toStrided(x);
    const back = ndarray(data, shape, stride, offset);
    back.set(2, 0, -1);
    expect([back.get(0, 1), x.item(2, 0)]).toEqual([11, -1]);
  });

  test('overlap is read-only, and bounds are checked', () => {
    const data = new Float64Array(4);
    for (const stride of [
      [1, 1],
      [0, 1],
    ])
      expectCode(() => nd.fromStrided({ data, shape: [2, 2], stride }).fill(1), 'ERR_ND_READONLY');
    expectCode(() => nd.fromStrided({ data, shape: [3], stride: [2] }), 'ERR_ND_SHAPE');
    expectCode(() => nd.fromStrided({ data, shape: [2], stride: [-1], offset: 0 }), 'ERR_ND_SHAPE');
    expectCode(() => nd.toStrided(nd.ones(1, { dtype: 'float16' })), 'ERR_ND_DTYPE');
  });
});

describe('messages', () => {
  test('carry every dtype and layout, and leave the source alone', () => {
    for (const dtype of DTYPES) {
      const expected = randomDense(dtype, [3, 4]);
      for (const layout of WRITABLE_LAYOUTS) {
        const placed = place(expected, layout);
        expectArray(send(placed.array), expected);
        expectArray(send(nd.share(placed.array.T).T), expected);
        placed.expectUnchanged();
      }
    }
  });

  test('a move invalidates no other array, and shows no stale bytes', () => {
    // Large enough for a buffer of its own, which is sent with the room around the array.
    nd.scope(() => nd.evaluate(nd.full(310_000, 7)));
    const alone = nd.ones(300_000);
    const { message } = nd.toMessage(alone, { move: true });
    expect(message.buffer.byteLength).toBeGreaterThan(alone.nbytes);
    expect(nd.frombuffer(message.buffer).sum().item()).toBe(300_000);
    expectCode(() => alone.sum(), 'ERR_ND_DISPOSED');

    for (const size of [2, 1000]) {
      const [x, neighbour] = [nd.ones(size), nd.ones(size)];
      const view = x.get('1:');
      expect(send(x, { move: true }).sum().item()).toBe(size);
      expect([view.sum().item(), send(neighbour, { move: true }).sum().item()]).toEqual([
        size - 1,
        size,
      ]);
    }
  });

  test('a false or spent message is refused', () => {
    const { message, transfer } = nd.toMessage([1, 2]);
    expectCode(() => nd.fromMessage({ ...message, shape: [3] }), 'ERR_ND_SHAPE');
    expectCode(() => nd.fromMessage({ ...message, byteOffset: 1 }), 'ERR_ND_LAYOUT');
    structuredClone(message, { transfer });
    expectCode(() => nd.fromMessage(message), 'ERR_ND_DETACHED');
  });

  test('the Piscina example finds its rows in shared memory', () => {
    expect(run('..', '..', 'examples', 'workers.mjs')).toBe('Nearest rows: 7, 4242, 19999\n');
  });
});
