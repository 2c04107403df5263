// Large arrays whose lanes must be copied are taken in panels.

import * as nd from 'stridewise';

const random = (shape: number[]) => nd.random.defaultRng(1).random(shape).astype('float32');

const OPS: Record<string, (x: nd.NDArray, axis: number) => nd.NDArray> = {
  sort: nd.sort,
  argsort: nd.argsort,
  softmax: nd.softmax,
  standardize: nd.standardize,
};

test.each([
  [[1031, 1033], 0],
  [[5, 21, 10_007], 1],
  [[2, 33, 32_003], 1],
])('shape %j along axis %d gives what packed rows do', (shape, axis) => {
  nd.scope(() => {
    const x = random(shape);
    const rows = nd.moveaxis(x, axis, -1).copy();
    for (const [name, apply] of Object.entries(OPS)) {
      const same = nd.arrayEqual(nd.moveaxis(apply(x, axis), axis, -1), apply(rows, -1));
      expect({ name, same }).toEqual({ name, same: true });
    }
  });
});

test('`out` may be the transposed input, and halves are widened a panel at a time', () => {
  nd.scope(() => {
    const x = random([1031, 1031]);
    const half = x.astype('float16');
    expect(nd.arrayEqual(half.softmax(), half.astype('float32').softmax().astype('float16'))).toBe(
      true,
    );
    const wanted = x.softmax(0);
    expect(nd.arrayEqual(x.softmax({ axis: 0, out: x.T }), wanted)).toBe(true);
  });
});
