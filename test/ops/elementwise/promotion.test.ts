import * as nd from 'stridewise';
import {
  call,
  Dense,
  DTYPES,
  type DType,
  expectArray,
  expectCode,
  expectValues,
  place,
  placeOut,
  randomDense,
  replayFamily,
  toDense,
  toNd,
} from '../../support';

const { sameKind } = replayFamily<{ sameKind: Record<DType, DType[]> }>('promotion').tables;

test.each(DTYPES)('a result of %s goes to an out of the same kind or a higher one', (dtype) => {
  const [a, b] = [1, 2].map((seed) => toNd(randomDense(dtype, [5, 7], seed)));
  for (const target of DTYPES) {
    const out = placeOut(new Dense(target, [5, 7]), 'padded');
    const context = `add to ${target}`;
    const add = () => call('add', a, b, { out: out.array });
    if (sameKind[dtype].includes(target)) {
      expectArray(add(), toDense(nd.add(a, b).astype(target)), { context });
      out.expectMarginsUnchanged(context);
    } else {
      expectCode(add, 'ERR_ND_DTYPE', context);
      out.expectUnchanged(context);
    }
  }
});

test('the dtype of out does not widen the arithmetic', () => {
  const x = nd.array([200], { dtype: 'uint8' });
  expectValues(call('add', x, x, { out: nd.zeros([1], { dtype: 'int32' }) }), 'int32', [144]);
});

test.each<[DType, DType, DType]>([
  ['uint8', 'float32', 'float32'],
  ['int8', 'uint8', 'int16'],
  ['float16', 'bfloat16', 'float32'],
  ['uint64', 'int64', 'float64'],
  ['bool', 'complex128', 'complex128'],
])('%s and %s convert to %s across blocks and threads', (left, right, dtype) => {
  for (const shape of [[4097], [1500, 3], [301, 515]]) {
    const a = randomDense(left, shape, 1);
    const b = randomDense(right, shape.slice(-1), 2);
    const expected = toDense(nd.subtract(toNd(a).astype(dtype), toNd(b).astype(dtype)));
    for (const layout of ['C', 'F', 'reversed'] as const) {
      const result = nd.subtract(place(a, layout).array, place(b, layout).array);
      expectArray(result, expected, { context: `${a} - ${b}, ${layout}` });
    }
  }
});
