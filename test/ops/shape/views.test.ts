import * as nd from 'stridewise';
import { expectCode, expectValues, replayFamily } from '../../support';

const { slicesOfFive } = replayFamily<{ slicesOfFive: Record<string, number[]> }>('views').tables;

test('slices clamp and step as in Python', () => {
  const x = nd.arange(5);
  const results = Object.keys(slicesOfFive).map((slice) => [slice, x.get(slice).toArray()]);
  expect(Object.fromEntries(results)).toEqual(slicesOfFive);
});

test('strides count elements', () => {
  const x = nd.zeros([2, 3, 4], { dtype: 'complex128' });
  expect(x.get('::-1', 1, '::2').strides).toEqual([-12, 2]);
  expect([x.T.shape, x.T.strides].join(' ')).toBe('4,3,2 1,4,12');
  expect([x.mT.shape, x.mT.strides].join(' ')).toBe('2,4,3 12,1,4');
});

test('mT needs two axes', () => {
  expectCode(() => nd.arange(3).mT, 'ERR_ND_SHAPE');
});

test('writes through a chain of views reach the base', () => {
  const x = nd.zeros([2, 3]);
  x.T.expandDims(0).get(':', '::-2').squeeze(0).mT.set(1, [7, 8]);
  expectValues(x.reshape([6]), 'float64', [0, 0, 0, 8, 0, 7]);
});

test('no view passes rank 32', () => {
  const x = nd.zeros(new Array(32).fill(1));
  expectCode(() => x.expandDims(0), 'ERR_ND_SHAPE');
  expectCode(() => x.get(null), 'ERR_ND_SHAPE');
});

test('sharesMemory tells overlapping views from disjoint ones', () => {
  const x = nd.arange(10);
  expect(nd.sharesMemory(x.get(':6'), x.get('5:'))).toBe(true);
  expect(nd.sharesMemory(x.get(':5'), x.get('5:'))).toBe(false);
  expect(nd.sharesMemory(x.get('::2'), x.get('1::2'))).toBe(false);
  expect(nd.sharesMemory(x, x.get('3:3'))).toBe(false);
  expect(nd.sharesMemory(x, nd.arange(10))).toBe(false);
  const typed = new Float32Array(8);
  expect(nd.sharesMemory(nd.asarray(typed), nd.asarray(typed.subarray(7)))).toBe(true);
});

describe('broadcast views', () => {
  test('have zero strides, and sizes beyond 32 bits', () => {
    const view = nd.broadcastTo(nd.arange(3), [2 ** 20, 2 ** 20, 3]);
    expect([view.size, view.strides]).toEqual([3 * 2 ** 40, [0, 0, 1]]);
    expect(view.item(-1, 2 ** 19, 2)).toBe(2);
  });

  test('follow their base, and are read-only, as are views of them', () => {
    const x = nd.arange(3);
    const view = nd.broadcastTo(x, [2, 3]);
    for (const target of [view, view.T, view.get(0), ...nd.broadcastArrays(x, [[1], [2]])]) {
      expectCode(() => target.fill(9), 'ERR_ND_READONLY');
      expectCode(() => target.set(0, 9), 'ERR_ND_READONLY');
    }
    x.set(0, 5);
    expect(JSON.stringify(view)).toBe('[[5,1,2],[5,1,2]]');
    expect(JSON.stringify(view.copy().fill(1))).toBe('[[1,1,1],[1,1,1]]');
  });
});
