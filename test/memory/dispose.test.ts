import { inspect } from 'node:util';
import * as nd from 'stridewise';
import { expectCode } from '../support';
import { churn, filled, isAll, isDisposed, SIZES } from './sizes';
import { USES } from './uses';

describe('a disposed array', () => {
  const disposed = () => {
    const x = nd.ones([4, 4]);
    x.dispose();
    return x;
  };

  test.each(Object.keys(USES))('is refused: %s', (name) => {
    expectCode(() => USES[name](disposed()), 'ERR_ND_DISPOSED');
  });

  test('gives no views', () => {
    const x = disposed();
    const views = [
      () => x.T,
      () => x.get(0),
      () => x.get(':1'),
      () => x.reshape([16]),
      () => x.broadcastTo([2, 4, 4]),
      () => x.diagonal(),
      () => nd.tensorAlongDimension(x, 0, [0]),
      () => [...x],
    ];
    for (const view of views) expectCode(view, 'ERR_ND_DISPOSED');
  });

  test('can still be logged', () => {
    expect(inspect(disposed())).toMatch(/disposed/i);
  });
});

test('`using` disposes at the end of the block, even on a throw', () => {
  const made = nd.ones([3]);
  expect(() => {
    using x = made;
    throw new Error(`saw ${x.item(0)}`);
  }).toThrow('saw 1');
  expect(isDisposed(made)).toBe(true);
});

describe.each(SIZES)('with %i bytes', (size) => {
  test('disposing twice does not give the memory to two results', () => {
    const x = filled(size, 1);
    x.dispose();
    x.dispose();
    const [a, b] = [filled(size, 2), filled(size, 3)];
    expect([isAll(a.toTypedArray(), 2), isAll(b.toTypedArray(), 3)]).toEqual([true, true]);
  });

  test('a view outlives the array it came from, however often that is disposed', () => {
    const x = filled(size, 1);
    const view = x.get('::-1').reshape([1, size]);
    x.dispose();
    x.dispose();
    churn(size, 2);
    expect(isAll(view.toTypedArray(), 1)).toBe(true);
  });

  test('an array outlives its views', () => {
    const x = filled(size, 1);
    for (const view of [x.T, x.get(':'), x.reshape([size]), nd.asarray(x)]) view.dispose();
    churn(size, 2);
    expect(isAll(x.toTypedArray(), 1)).toBe(true);
  });

  test('`data` outlives the array', () => {
    const x = filled(size, 1);
    const { data } = x;
    x.dispose();
    churn(size, 2);
    expect([data.length, isAll(data, 1)]).toEqual([size, true]);
  });

  test("a caller's buffer is never reused", () => {
    const bytes = new Uint8Array(size).fill(1);
    nd.asarray(bytes).dispose();
    nd.frombuffer(bytes, { dtype: 'uint8' }).dispose();
    churn(size, 2);
    expect([bytes.length, isAll(bytes, 1)]).toEqual([size, true]);
  });

  test('a result outlives the neighbours that were made with it', () => {
    const arrays = [1, 2, 3].map((value) => filled(size, value));
    arrays[0].dispose();
    arrays[2].dispose();
    churn(size, 4);
    expect(isAll(arrays[1].toTypedArray(), 2)).toBe(true);
  });
});
