import * as nd from 'stridewise';
import {
  type Dense,
  expectArray,
  expectCode,
  isCOrdered,
  LAYOUTS,
  place,
  randomDense,
  replayFamily,
  toDense,
  toNd,
  transposed,
} from '../../support';

interface Row {
  index: string;
  axes: number[];
  order: 'C' | 'F';
  views: number[][];
  copies: number[][];
}

const { base, rows } = replayFamily<{ base: Dense; rows: Row[] }>('reshape').tables;

const reversed = (x: Dense) => transposed(x, [...x.shape.keys()].reverse());

test('reshape is a view exactly where it is one in NumPy', () => {
  for (const { index, axes, order, views, copies } of rows) {
    const x = toNd(base).get(index).transpose(axes);
    const flat = order === 'C' ? toDense(x) : reversed(toDense(x));
    const shared = [...views, ...copies].filter((shape) => {
      const result = nd.reshape(x, shape, { order });
      const expected =
        order === 'C' ? flat.reshape(shape) : reversed(flat.reshape([...shape].reverse()));
      expectArray(result, expected, { context: `'${index}' by [${axes}] to [${shape}], ${order}` });
      return nd.sharesMemory(result, x);
    });
    expect({ index, axes, order, views: shared }).toEqual({ index, axes, order, views });
  }
});

test('copy: false gives a view or throws', () => {
  for (const { index, axes, order, views, copies } of rows) {
    const x = toNd(base).get(index).transpose(axes);
    const reshape = (shape: number[]) => nd.reshape(x, shape, { order, copy: false });
    expect(views.every((shape) => nd.sharesMemory(reshape(shape), x))).toBe(true);
    for (const shape of copies.slice(0, 2)) expectCode(() => reshape(shape), 'ERR_ND_LAYOUT');
  }
});

test.each(LAYOUTS)('layout sets the strides of the result, from layout %s', (layout) => {
  const x = place(randomDense('int32', [4, 6]), layout).array;
  for (const order of ['C', 'F'] as const) {
    expect(x.reshape([2, 3, 4], { order, layout: 'C' }).strides).toEqual([12, 4, 1]);
    expect(x.reshape([2, 3, 4], { order, layout: 'F' }).strides).toEqual([1, 2, 6]);
  }
  const copy = x.reshape([2, 3, 4], { copy: true });
  expect([isCOrdered(copy), nd.sharesMemory(copy, x)]).toEqual([true, false]);
});

test('layout copies only when it must', () => {
  const x = nd.zeros([4, 6], { order: 'F' });
  expect(nd.sharesMemory(x.reshape([2, 12], { order: 'F', layout: 'F' }), x)).toBe(true);
  expectCode(() => x.reshape([4, 6], { layout: 'C', copy: false }), 'ERR_ND_LAYOUT');
});

test('a reshaped broadcast view stays read-only', () => {
  const view = nd.broadcastTo(nd.arange(3), [4, 3]).reshape([2, 2, 3], { copy: false });
  expectCode(() => view.fill(0), 'ERR_ND_READONLY');
});

describe('faults that other libraries shipped', () => {
  const a = nd.arange(6).reshape([2, 3]);

  test('order F reads and writes by columns', () => {
    expect(JSON.stringify(a.reshape([3, 2], { order: 'F' }))).toBe('[[0,4],[3,2],[1,5]]');
  });

  test('a column keeps its offset and stride', () => {
    expect(JSON.stringify(a.get(':', 2).reshape([1, 2]))).toBe('[[2,5]]');
    expect(JSON.stringify(a.get(':', 1).broadcastTo([2, 2]))).toBe('[[1,4],[1,4]]');
  });
});
