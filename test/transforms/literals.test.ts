// A literal made inside a traced function can be written like any other array.

import * as nd from 'stridewise';

test.each<[string, (x: nd.NDArray) => unknown]>([
  ['set by a list', (x) => x.set([0], 9)],
  ['set by two lists', (x) => x.reshape([2, 2]).set([0, 1], [1, 0], [8, 9])],
  ['set by a list, to its own values', (x) => x.set([1, 2, 3], x.get(':3'))],
  ['set by a slice, to its own values', (x) => x.set('1:', x.get(':3'))],
  ['set by a mask', (x) => x.set(x.greater(2), 0)],
  ['set of one element', (x) => x.set(2, 9)],
  ['scatter', (x) => nd.scatter(x, [0, 0], [5, 6], { op: 'add', out: x })],
  [
    'scatter into a view',
    (x) => ((view) => nd.scatter(view, [1], 7, { out: view }))(x.get('::-2')),
  ],
  ['roll in place', (x) => x.roll(1, { out: x })],
  ['cumsum in place', (x) => x.cumsum({ out: x })],
  ['add in place, reversed', (x) => x.add(x.get('::-1'), { out: x })],
  ['add to a part', (x) => x.get(':2').add(x.get('2:'), { out: x.get('1:3') })],
])('%s', async (_name, write) => {
  const body = () => {
    const x = nd.array([1, 2, 3, 4]);
    const before = x.add(0);
    write(x);
    return nd.stack([before, x]);
  };
  const expected = body().toArray();
  expect(expected[1]).not.toEqual(expected[0]);
  const compiled = nd.compile(body);
  const results = [compiled(), compiled(), await nd.offload(body), nd.compile(() => compiled())()];
  for (const result of results) expect(result.toArray()).toEqual(expected);
});

test('set gives the literal back', async () => {
  const body = () => nd.array([1, 2, 3]).set([0], 9);
  expect(nd.compile(body)().toArray()).toEqual([9, 2, 3]);
  expect((await nd.offload(body)).toArray()).toEqual([9, 2, 3]);
});
