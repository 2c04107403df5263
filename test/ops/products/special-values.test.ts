import * as nd from 'stridewise';

const SPECIAL = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, Number.NaN];

test.each(['float16', 'bfloat16'] as const)('%s products keep infinities and NaN', (dtype) => {
  for (const value of SPECIAL) {
    for (const depth of [1, 7, 64]) {
      const a = nd.ones([3, depth], { dtype }).set(0, -1, value);
      const b = nd.full([depth, 3], 0.25, { dtype });
      const column = b.get(':', 0);
      for (const left of [a, a.copy({ order: 'F' })]) {
        expect([left.matmul(b).item(0, 0), left.matmul(column).item(0)]).toEqual([value, value]);
      }
      expect(nd.vecdot(a, column).item(0)).toBe(value);
    }
  }
});
