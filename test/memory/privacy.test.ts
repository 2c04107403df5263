import * as nd from 'stridewise';
import { detach } from '../support';
import { churn, filled, isAll, SIZES } from './sizes';

const SECRET = 0xa5;

describe('isPrivate', () => {
  const bytes = new Uint8Array(8);

  test('is true of copies and results, and of their views', () => {
    const shared = nd.asarray(bytes);
    const arrays = [nd.array(bytes), shared.copy(), shared.add(1), nd.zeros([2]).get(':1')];
    expect(arrays.map((x) => x.isPrivate)).toEqual([true, true, true, true]);
  });

  test("is false of a caller's memory, unless that was converted", () => {
    expect(nd.asarray(bytes).isPrivate).toBe(false);
    expect(nd.asarray(bytes).get('::2').isPrivate).toBe(false);
    expect(nd.frombuffer(bytes, { dtype: 'int16' }).isPrivate).toBe(false);
    expect(nd.asarray(bytes, { dtype: 'float32' }).isPrivate).toBe(true);
  });

  test('survives reading the values out', () => {
    const x = nd.ones([2]);
    x.toTypedArray().fill(9);
    expect([x.toArray(), x.item(0), x.toString()]).toEqual([[1, 1], 1, '[1. 1.]']);
    expect(x.isPrivate).toBe(true);
  });
});

describe.each(SIZES)('with %i bytes', (size) => {
  test('`data` exposes an array and its views, but not its neighbours', () => {
    const [x, neighbour] = [filled(size, 1), filled(size, 1)];
    const [view, tail] = [x.get('::-1'), x.get('1:')];
    expect(tail.data.length).toBe(size - 1);
    expect([x, view, tail, neighbour].map((y) => y.isPrivate)).toEqual([false, false, false, true]);
  });

  test('`data` shares memory, both ways, with views taken before and after', () => {
    const x = filled(size, 1);
    const before = x.get('::-1');
    const { data } = x;
    const after = x.get('2:');
    data[2] = 7;
    expect([x.item(2), before.item(size - 3), after.item(0)]).toEqual([7, 7, 7]);
    before.set(0, 9);
    expect([data[size - 1], x.data[size - 1]]).toEqual([9, 9]);
  });

  test('`empty` and `zeros` show nothing of earlier arrays', () => {
    const makers = [
      () => nd.empty([size], { dtype: 'uint8' }),
      () => nd.emptyLike(nd.asarray(new Uint8Array(size))),
      () => nd.zeros([size], { dtype: 'uint8' }),
    ];
    for (const make of makers) {
      churn(size, SECRET);
      expect(isAll(make().toTypedArray(), 0)).toBe(true);
    }
  });

  test.each(['data', 'toTypedArray'])('the buffer behind %s holds nothing else', (way) => {
    // Slightly shorter, so that reused memory has room to spare.
    for (const length of [size, size - 9]) {
      churn(size, SECRET);
      const neighbours = [filled(size, SECRET), filled(24, SECRET)];
      neighbours[0].dispose();
      const x = filled(length, 1);
      const { buffer, byteOffset } = way === 'data' ? x.data : x.toTypedArray();
      const whole = new Uint8Array(buffer);
      expect(isAll(whole.subarray(0, byteOffset), 0)).toBe(true);
      expect(isAll(whole.subarray(byteOffset, byteOffset + length), 1)).toBe(true);
      expect(isAll(whole.subarray(byteOffset + length), 0)).toBe(true);
    }
  });

  test('later results never appear in a buffer that was exposed', () => {
    const x = filled(size, 1);
    const whole = Buffer.from(x.data.buffer);
    x.dispose();
    churn(size, SECRET);
    expect(whole.includes(SECRET)).toBe(false);
  });

  test('transferring the buffer behind `data` harms no other array', () => {
    const [x, neighbour] = [filled(size, 1), filled(size, 2)];
    detach(x.data.buffer);
    x.dispose();
    expect(isAll(neighbour.add(1).toTypedArray(), 3)).toBe(true);
  });
});

test('the buffer behind an empty array holds nothing', () => {
  churn(24, SECRET);
  expect(Buffer.from(filled(0, 1).data.buffer).includes(SECRET)).toBe(false);
});
