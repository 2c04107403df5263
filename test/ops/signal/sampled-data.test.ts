import * as nd from 'stridewise';
import { expectArray, replayFamily, toDense } from '../../support';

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
