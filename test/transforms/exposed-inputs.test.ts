// A typed array that changes between two ops: offload gives the eager result, and compile throws.

import * as nd from 'stridewise';
import { expectCode } from '../support';

type Body = (values: Float64Array, x: nd.NDArray) => nd.NDArray[];

const last = (values: Float64Array) => values.length - 1;

const CHANGING: [string, Body][] = [
  ['a refill', (values) => [1, 2].map((value) => nd.sum(values.fill(value)))],
  [
    'its last element, under one array',
    (values, x) => {
      const before = x.sum();
      values[last(values)] = 7;
      return [before, x.sum()];
    },
  ],
  [
    'a change that is undone',
    (values, x) =>
      [0, 5, 0].map((value) => {
        values[last(values)] = value;
        return x.sum();
      }),
  ],
  [
    'a change after the only op',
    (values, x) => {
      const total = x.sum();
      values[last(values)] = 7;
      return [total];
    },
  ],
  [
    'one column of many',
    (values, x) =>
      [0, 1, 2, 3].map((step) => {
        values[values.length - 40 + (step % 2)] += step;
        return x
          .reshape([-1, 40])
          .get('::-1', step % 2)
          .sum();
      }),
  ],
];

const UNHARMFUL: [string, Body][] = [
  [
    'filling each part before it is read',
    (values, x) =>
      [0, 1, 2, 3].map((part) => {
        const quarter = values.length / 4;
        values.fill(part + 1, part * quarter, (part + 1) * quarter);
        return x.reshape([4, -1]).get(part).sum();
      }),
  ],
  [
    'writing in the gaps of a view',
    (values, x) =>
      [2, 2, 40].map((step) => {
        values[last(values)]++;
        return nd.broadcastTo(x.get(`::${step}`), [2, values.length / step]).sum();
      }),
  ],
];

describe.each([40, 400_000])('of %i elements', (length) => {
  function fresh(body: Body): () => nd.NDArray[] {
    const values = new Float64Array(length + 1).subarray(1);
    values.fill(1, 0, -1);
    const x = nd.asarray(values);
    return () => body(values, x);
  }
  const numbers = (results: nd.NDArray[]) => results.map((x) => x.item());

  test.each([...CHANGING, ...UNHARMFUL])('offload is right after %s', async (_name, body) => {
    expect(numbers(await nd.offload(fresh(body)))).toEqual(numbers(fresh(body)()));
  });

  test.each(CHANGING)('compile refuses %s', (_name, body) => {
    expect(expectCode(nd.compile(fresh(body)), 'ERR_ND_TRACE')).toMatch(/a typed array of its own/);
  });

  test.each(UNHARMFUL)('compile accepts %s', (_name, body) => {
    expect(numbers(nd.compile(fresh(body))())).toEqual(numbers(fresh(body)()));
  });
});

test('the columns of a matrix share a copy', async () => {
  const x = nd.asarray(new Float64Array(2 ** 17), { shape: [-1, 64] });
  nd.trim();
  await nd.offload(() => nd.unstack(x, { axis: 1 }).map((column) => column.sum()));
  expect(nd.memory().pooledBytes).toBeLessThan(3 * 2 ** 20);
});
