import * as nd from 'stridewise';
import { expectArray, expectCode, replayFamily, toDense } from '../../support';

replayFamily('sampled_data');

// Either side of the size from which the steps are deferred and fused, and of that for threads.
test.each([2049, 2051, 300_000])('the slopes of a parabola of %i samples are exact', (size) => {
  const x = nd.arange(size);
  expectArray(nd.gradient(x.square(), { axis: 0, edgeOrder: 2 }), toDense(x.multiply(2)), {
    anyZero: true,
  });
  const uneven = x.add(x.remainder(2).multiply(0.5));
  const slopes = nd.gradient(uneven.square(), uneven, { axis: 0, edgeOrder: 2 });
  expectArray(slopes, toDense(uneven.multiply(2)), { atol: 1e-14 * size });
});

test('an offset costs float32 slopes no digits', () => {
  const x = nd.array([0, 1, 4, 6, 13]);
  const slopes = nd.gradient(x.add(2 ** 23).astype('float32'), x, { axis: 0, edgeOrder: 2 });
  expectArray(slopes, toDense(nd.ones(5, { dtype: 'float32' })), { ulp: 2 });
});

test('unwrap restores a long phase from its angles', () => {
  const phase = nd.arange(100_000).square().multiply(1e-5);
  const angles = nd.arctan2(phase.sin(), phase.cos());
  expectArray(angles.unwrap(), toDense(phase), { atol: 1e-6 });
});

test.each(['int64', 'uint64'] as const)('%s times in nanoseconds keep their digits', (dtype) => {
  const times = nd.array([0n, 100n, 300n, 299n], { dtype }).add(1_700_000_000_000_000_000n);
  expect(nd.trapezoid([1, 1, 3, 5], { x: times }).item()).toBe(100 + 400 - 4);
});

test('the widest step between integers does not wrap', () => {
  const x = nd.array([-(2n ** 63n), 2n ** 63n - 1n]);
  expect(nd.trapezoid([1, 1], { x }).item()).toBe(2 ** 64);
  expect(nd.trapezoid([1, 1], { x: x.flip() }).item()).toBe(-(2 ** 64));
});

test('unwrap refuses a counter that could not hold one correction', () => {
  const counter = nd.array([30_000, -30_000], { dtype: 'int16' });
  expectCode(() => counter.unwrap({ period: 2 ** 16 }), 'ERR_ND_VALUE');
  expect(
    counter
      .astype('int32')
      .unwrap({ period: 2 ** 16 })
      .toArray(),
  ).toEqual([30_000, 35_536]);
});

test('whole numbers in nested lists suit the differences of integers', () => {
  const x = nd.array([1, 4], { dtype: 'int8' });
  expect(nd.ediff1d(x, { toEnd: [[7], [8]] }).toArray()).toEqual([3, 7, 8]);
});
