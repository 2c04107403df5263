// Tests that must fail, each with a difference that shows the value which its title names.
const nd = require('stridewise');

let value = 7000;

for (const matcher of ['toEqual', 'toStrictEqual', 'toMatchObject']) {
  for (const shape of [[], [2], [2, 3]]) {
    const shown = ++value;
    test(`fails, showing ${shown}: ${matcher} of shape [${shape}]`, () => {
      expect(nd.full(shape, shown).T)[matcher](nd.ones(shape).T);
    });
  }
}

test('fails, showing bfloat16: arrays that differ only in dtype', () => {
  expect({ x: nd.ones(2, { dtype: 'bfloat16' }) }).toEqual({ x: nd.ones(2) });
});

test('fails, showing 8001: arrays that differ only in shape', () => {
  expect(nd.ones([0, 8001])).toEqual(nd.ones([0, 3]));
});
