import * as nd from 'stridewise';
import { doubles, expectSame, onEachTeam, randomDense, replayFamily, toNd } from '../../support';

replayFamily('lexsort');

const KEYS = ['bool uint8', 'int32 int16 bool', 'float64 int8', 'uint8 complex64 int64 bool'];

test.each(KEYS)('long keys of %s order as repeated stable sorts do', (names) => {
  const dtypes = names.split(' ') as nd.DType[];
  for (const shape of [[40_000], [150, 130]]) {
    const keys = dtypes.map((dtype, seed) => toNd(randomDense(dtype, shape, seed)));
    const expected = keys
      .slice(1)
      .reduce(
        (order: nd.NDArray, key) => nd.takeAlongAxis(order, nd.takeAlongAxis(key, order).argsort()),
        keys[0].argsort(),
      );
    for (const got of onEachTeam(() => nd.lexsort(keys)))
      expectSame(got, doubles(expected), `${shape}`);
  }
});
