import fc from 'fast-check';
import * as nd from 'stridewise';
import {
  call,
  type Dense,
  expectArray,
  expectCode,
  expectResult,
  LAYOUTS,
  place,
  randomDense,
  replayFamily,
  toDense,
  toNd,
} from '../../support';
import { anyDense, anyWritableLayout, forAll } from '../../support/arbitraries';

interface Tables {
  x: Dense;
  tads: { dims: number[]; tads: Dense[] }[];
}

const { tables } = replayFamily<Tables>('tad');

describe('tensorsAlongDimension', () => {
  test.each(LAYOUTS)('counts in C order in layout %s', (layout) => {
    const x = place(tables.x, layout).array;
    for (const { dims, tads } of tables.tads) {
      const all = nd.tensorsAlongDimension(x, dims);
      const context = `along [${dims}]`;
      expect(all.length).toBe(tads.length);
      expectResult([...all], tads, { context });
      expectResult([all.at(0), all.at(-1)], [tads[0], tads.at(-1)], { context });
    }
  });

  test('gives views, and can be iterated again', () => {
    const x = nd.zeros([2, 3]);
    const columns = nd.tensorsAlongDimension(x, [0]);
    for (const [i, column] of [...columns].entries()) column.fill(i);
    expect(JSON.stringify(x)).toBe('[[0,1,2],[0,1,2]]');
    expect(JSON.stringify([...columns])).toBe('[[0,0],[1,1],[2,2]]');
  });

  test('is lazy, and counts beyond 32 bits', () => {
    const x = nd.broadcastTo(nd.arange(6).reshape([3, 2]), [2 ** 40, 3, 2]);
    const rows = nd.tensorsAlongDimension(x, [2]);
    const [first] = rows;
    expect(rows.length).toBe(3 * 2 ** 40);
    expect(JSON.stringify([first, rows.at(3 * 2 ** 39 + 2)])).toBe('[[0,1],[4,5]]');
  });

  test('is empty when another axis is', () => {
    expect([...nd.tensorsAlongDimension(nd.zeros([0, 3]), [1])]).toEqual([]);
  });
});

describe('broadcastAlong', () => {
  test('equals the op on each tensor, in place too', () => {
    const inputs = { values: anyDense(), mask: fc.nat(31), layout: anyWritableLayout };
    forAll(
      inputs,
      ({ values, mask, layout }) => {
        const dims = [...values.shape.keys()].filter((axis) => mask & (1 << axis));
        const y = toNd(
          randomDense(
            values.dtype,
            dims.map((axis) => values.shape[axis]),
            1,
          ),
        );
        const expected = toNd(values);
        for (const tad of nd.tensorsAlongDimension(expected, dims)) {
          tad.set('...', nd.subtract(tad, y));
        }
        const x = place(values, layout);
        expectArray(nd.broadcastAlong('subtract', x.array, y, dims), toDense(expected));
        call('broadcastAlong', 'subtract', x.array, y.reshape([-1]), dims, { out: x.array });
        expectArray(x.array, toDense(expected));
        x.expectMarginsUnchanged();
      },
      100,
    );
  });

  test('a mismatch gives both sizes', () => {
    const along = () => nd.broadcastAlong('add', nd.zeros([2, 3, 2]), nd.zeros([2, 5]), [0, 2]);
    const message = expectCode(along, 'ERR_ND_SHAPE');
    expect(message).toContain('[2, 2]');
    expect(message).toContain('[2, 5]');
  });
});
