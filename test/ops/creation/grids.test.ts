import * as nd from 'stridewise';
import { expectCode, replayFamily } from '../../support';

replayFamily('grids');

test('a grid takes slices with fractions, which an index still refuses', () => {
  const quarters = nd.slice(0, 1, 0.25);
  const [rows, columns] = nd.mgrid(nd.slice(null, 2), quarters);
  expect(rows.get(':, 0').toArray()).toEqual([0, 1]);
  expect(columns.get(1).toArray()).toEqual([0, 0.25, 0.5, 0.75]);
  expect(nd.ogrid(quarters, quarters).map(({ shape }) => shape)).toEqual([
    [4, 1],
    [1, 4],
  ]);
  expectCode(() => nd.arange(4).get(quarters), 'ERR_ND_ARGUMENT');
  expectCode(() => nd.mgrid(nd.slice(0, null)), 'ERR_ND_ARGUMENT');
  expectCode(() => nd.mgrid(nd.slice(0, Number.NaN)), 'ERR_ND_VALUE');
});

test('a range that runs the wrong way is empty', () => {
  expect(nd.mgrid('3:0', '0:2').shape).toEqual([2, 0, 2]);
});

test('an empty triangle of a long matrix needs no memory', () => {
  expect(nd.triuIndices(0, { m: 2 ** 50 }).map(({ size }) => size)).toEqual([0, 0]);
});

describe('fromfunction', () => {
  test('gives each index whole, writable and in the dtype', () => {
    const sum = nd.fromfunction((i, j) => i.add(j, { out: i }), [2, 3], { dtype: 'int8' });
    expect([sum.dtype, sum.toArray()]).toEqual([
      'int8',
      [
        [0, 1, 2],
        [1, 2, 3],
      ],
    ]);
    expect(nd.fromfunction(() => 7, []).item()).toBe(7);
  });

  test('refuses what is not a function, or does not return an array', () => {
    expectCode(() => nd.fromfunction(3 as never, [2]), 'ERR_ND_ARGUMENT');
    expectCode(() => nd.fromfunction((() => {}) as never, [2]), 'ERR_ND_ARGUMENT');
    const later = async (i: nd.NDArray) => (await i).add(1);
    expect(expectCode(() => nd.fromfunction(later as never, [2]), 'ERR_ND_ARGUMENT')).toMatch(
      'promise',
    );
  });

  test('works inside compile and grad', () => {
    const total = (scale: nd.NDArray) => nd.fromfunction((i) => i.multiply(scale), [4]).sum();
    expect(nd.compile(nd.grad(total))(nd.array(2)).item()).toBe(6);
  });
});

test('maskIndices passes k to its function', () => {
  expect(nd.maskIndices(4, nd.tril, { k: -1 })).toEqual(nd.trilIndices(4, { k: -1 }));
  expect(nd.maskIndices(3, nd.triu)).toEqual(nd.triuIndices(3));
  expectCode(() => nd.maskIndices(3, (ones) => ones.ravel()), 'ERR_ND_SHAPE');
});

test('the indices of a triangle can be compiled', () => {
  const above = nd.compile((x: nd.NDArray) => x.get(...nd.triuIndicesFrom(x, { k: 1 })));
  expect(above(nd.arange(9).reshape([3, 3])).toArray()).toEqual([1, 2, 5]);
});
