// An array that is written while jobs read it: which writes copy it, and what the jobs see.

import { join } from 'node:path';
import * as nd from 'stridewise';
import { detach, expectCode, useFolder } from '../support';
import { runScenario } from '../support/child';
import { whileQueued } from './support';

const [ROWS, WIDTH, COUNT] = [2048, 512, 1500];
const BYTES = 8 * ROWS * WIDTH;
/** Enough rows for an op on them to be deferred. */
const BATCH = 8;

const path = useFolder();

const head = (x: nd.NDArray, count = COUNT): nd.NDArray => x.get(nd.slice(0, count));
const batchAt = (row: number): nd.Slice => nd.slice(row, row + BATCH);

function stored(shape = [ROWS, WIDTH], dtype: nd.DType = 'float64'): nd.NDArray {
  const x = nd.ones(shape, { dtype });
  nd.evaluate(x);
  return x;
}

/** The memory that `run` took and gave up, which a copy always is in the end. */
async function bytesReleasedBy(run: () => Promise<unknown>): Promise<number> {
  nd.trim();
  await run();
  return nd.memory().pooledBytes;
}

async function copiesIn(run: () => Promise<unknown>): Promise<number> {
  return Math.round((2 * (await bytesReleasedBy(run))) / BYTES) / 2;
}

function maskOf(shape: number[], row: number): nd.NDArray {
  return nd.zeros(shape, { dtype: 'bool' }).set(row, true);
}

const setFirst = nd.compile((x: nd.NDArray) => void x.set(0, 5));
const setSlice = nd.compile((x: nd.NDArray, row: number) => void x.set(batchAt(row), 5));
const setAt = nd.compile((x: nd.NDArray, row: nd.NDArray) => void x.set(row, 5));

/** Each writes from `row` on, and makes the first element of that row 5. */
const WRITES: [string, (x: nd.NDArray, row: number) => unknown][] = [
  ['a row', (x, row) => x.set(row, new Float32Array(WIDTH).fill(5))],
  ['a slice', (x, row) => x.set(batchAt(row), 5)],
  ['a reversed slice', (x, row) => x.set(nd.slice(row + BATCH, row - 1, -1), 5)],
  ['an element', (x, row) => x.set(row, 0, 5)],
  ['an element from an array', (x, row) => x.set(row, 0, nd.array(5))],
  ['a list of rows', (x, row) => x.set([row + 3, row], 5)],
  ['negative int64 rows', (x, row) => x.set(BigInt64Array.of(BigInt(row - ROWS)), 5)],
  ['rows of a reversed view', (x, row) => x.get('::-1').set([ROWS - 1 - row], 5)],
  ['columns of the transpose', (x, row) => x.T.set(':', [row], 5)],
  ['two index arrays', (x, row) => x.set([row, row + 1], [0, 7], 5)],
  ['two of a reversed view', (x, row) => x.get('::-1, ::-1').set([ROWS - 1 - row], [-1], 5)],
  ['a mask of rows', (x, row) => x.set(maskOf([ROWS], row), 5)],
  ['a mask of elements', (x, row) => x.set(maskOf([ROWS, WIDTH], row), 5)],
  ['a mask and values', (x, row) => x.set(maskOf([ROWS, WIDTH], row), nd.full(WIDTH, 5))],
  ['scatter', (x, row) => nd.scatter(x, [row], 4, { op: 'add', out: x })],
  ['fill', (x, row) => x.get(batchAt(row)).fill(5)],
  ['out', (x, row, part = x.get(batchAt(row))) => part.add(4, { out: part })],
  ['out of a sum', (x, row) => stored([5, WIDTH]).sum({ axis: 0, out: x.get(row) })],
  [
    'out of a product',
    (x, row) => nd.matmul(stored([BATCH, 5]), stored([5, WIDTH]), { out: x.get(batchAt(row)) }),
  ],
  ['a deferred value', (x, row) => x.set(batchAt(row), stored([BATCH, WIDTH]).add(4))],
  ['a deferred value of other rows', (x, row) => x.set(batchAt(row), head(x, BATCH).add(4))],
  ['a deferred value of itself', (x, row) => x.set(batchAt(row), x.get(batchAt(row)).add(4))],
  ['a compiled write to a view', (x, row) => setFirst(x.get(nd.slice(row, null)))],
  ['a compiled write to a slice', (x, row) => setSlice(x, row)],
  ['a compiled write at an index', (x, row) => setAt(x, nd.array(row))],
  ['a compiled write to a capture', (x, row) => nd.compile(() => void x.set([row], 5))()],
];

type Search = (x: nd.NDArray) => Promise<nd.NDArray>;

const total = nd.compile((x: nd.NDArray) => x.sum());
const totalOfHead = nd.compile((x: nd.NDArray) => head(x).sum());

const SEARCHES: [string, Search][] = [
  ['a slice taken inside', (x) => nd.offload(() => head(x).sum())],
  ['a slice taken outside', (x, part = head(x)) => nd.offload(() => part.sum())],
  ['a slice as the argument', (x) => total.async(head(x))],
  ['a slice of the argument', (x) => totalOfHead.async(x)],
  ['a slice of a capture', (x) => nd.compile(() => head(x).sum()).async()],
];

/** Returns the copies that `write` caused, having checked that the jobs did not see it. */
function copiesBeside(x: nd.NDArray, searches: Search[], write: () => unknown): Promise<number> {
  return copiesIn(async () => {
    const sums = await whileQueued(() => {
      const jobs = searches.map((search) => search(x));
      write();
      return Promise.all(jobs);
    });
    expect(sums.map((sum) => sum.item())).toEqual(searches.map(() => COUNT * WIDTH));
  });
}

const ALL_SEARCHES = SEARCHES.map(([, search]) => search);

describe.each(WRITES)('%s', (_, write) => {
  test.each([
    ['just past the rows that jobs read copies nothing', COUNT, 0],
    ['in the last of them copies the array once', COUNT - 1, 1],
  ])('%s', async (_name, row, copies) => {
    const x = stored();
    expect(await copiesBeside(x, ALL_SEARCHES, () => write(x, row))).toBe(copies);
    expect([x.item(row - 1, 0), x.item(row, 0), x.item(-1, -1)]).toEqual([1, 5, 1]);
  });

  test('past the rows that deferred results read copies nothing', async () => {
    const x = stored();
    const copies = await copiesIn(async () => {
      const doubles = Array.from({ length: 5 }, () => head(x).multiply(2));
      const job = totalOfHead.async(x);
      write(x, COUNT);
      expect(doubles[4].sum().item()).toBe(2 * (await job).item());
      for (const each of doubles) each.dispose();
    });
    expect([copies, x.item(COUNT, 0)]).toEqual([0, 5]);
  });
});

test.each(SEARCHES)('a job on %s keeps its last element', async (_, search) => {
  const x = stored();
  expect(await copiesBeside(x, [search], () => x.set(COUNT - 1, -1, 5))).toBe(1);
});

test('a job that reads two parts leaves the rows between them free', async () => {
  const x = stored();
  const ends: Search = (y) =>
    nd.offload(() =>
      head(y, COUNT - 9)
        .sum()
        .add(y.get('-9:').sum()),
    );
  expect(await copiesBeside(x, [ends], () => x.set(COUNT, 5))).toBe(0);
  expect(await copiesBeside(x, [ends], () => x.set(-9, 0, 5))).toBe(1);
});

test('a finished job no longer holds its rows, while another is pending', async () => {
  const x = stored();
  const controller = new AbortController();
  const copies = await copiesIn(async () => {
    const whole = total.async(x);
    const endless = () =>
      nd
        .broadcastTo(x.get(0), [2 ** 28, WIDTH])
        .exp()
        .log()
        .sum();
    const pending = nd.offload(endless, { signal: controller.signal });
    await whole;
    x.set(1, 5);
    controller.abort();
    await expect(pending).rejects.toThrow();
    x.set(2, 5);
    // An aborted job holds its inputs until it has stopped.
    await whileQueued(() => total.async(nd.ones(1)));
  });
  expect(copies).toBe(0);
});

test.each<nd.DType>(['float32', 'bool'])(
  'a %s for each row grows beside the jobs',
  async (dtype) => {
    const [length, first] = [2 ** 20, 2 ** 19 + 3];
    const flags = stored([length], dtype);
    const masks = [0, 1, 2].map((step) => maskOf([length], first + 3 * step + 2));
    const released = await bytesReleasedBy(async () => {
      const sums = await whileQueued(() => {
        const jobs = masks.map((mask, step) => {
          const count = first + 3 * step;
          const job = total.async(flags.get(nd.slice(5, count)));
          flags
            .set(4, 0)
            .set(count, 0)
            .set([count + 1], 0)
            .set(mask, 0);
          return job;
        });
        return Promise.all(jobs);
      });
      expect(sums.map((sum) => Number(sum.item()))).toEqual(masks.map(() => first - 5));
    });
    expect(released).toBeLessThan(length / 4);
    expect(Number(flags.sum().item())).toBe(length - 10);
  },
);

test('a write that selects nothing, or fails, copies nothing', async () => {
  const x = stored();
  const copies = await copiesBeside(x, ALL_SEARCHES, () => {
    x.set('5:5', 5)
      .set([], 5)
      .set(nd.zeros(x.shape, { dtype: 'bool' }), 5);
    expectCode(() => x.set([COUNT, ROWS], 5), 'ERR_ND_INDEX');
  });
  expect([copies, x.max().item()]).toEqual([0, 1]);
});

test('indices that another thread could change count as the whole array', async () => {
  const x = stored();
  const rows = nd.share(BigInt64Array.of(BigInt(COUNT)));
  expect(await copiesBeside(x, ALL_SEARCHES, () => x.set(rows, 5))).toBe(1);
});

test('a compiled function that moves its array midway goes on in the new memory', async () => {
  const x = stored();
  const f = nd.compile((y: nd.NDArray, alias: nd.NDArray, rows: nd.NDArray) => {
    y.set(-1, 3);
    y.set(rows.add(1), 5);
    const seen = alias.sum();
    nd.putAlongAxis(y, rows.multiply(BYTES), 7, null);
    return seen;
  });
  const copies = await copiesBeside(x, ALL_SEARCHES, () => {
    expect(f(x, x.get(':', 0), nd.array([0])).item()).toBe(ROWS + 2 + 4);
  });
  expect([copies, x.item(0, 0), x.item(1, 0), x.item(-1, 0)]).toEqual([1, 7, 5, 3]);

  const y = stored();
  await copiesBeside(y, ALL_SEARCHES, () => {
    expect(expectCode(() => f(y, y.get(':', 0), nd.array([COUNT])), 'ERR_ND_INDEX')).toMatch(
      /^put/,
    );
  });
  expect(y.item(COUNT + 1, 0)).toBe(5);
});

test('a deferred result of the whole array stops holding it once it is disposed', async () => {
  const x = stored();
  const copies = await copiesIn(async () => {
    const part = head(x).multiply(2);
    x.multiply(2).dispose();
    x.set(COUNT, 5);
    part.dispose();
  });
  expect(copies).toBe(0);
});

describe('an exposed array', () => {
  function exposed(): [nd.NDArray, Float64Array] {
    const values = new Float64Array(ROWS * WIDTH).fill(1);
    return [nd.asarray(values, { shape: [ROWS, WIDTH] }), values];
  }

  test.each(SEARCHES)('is copied only as far as %s', async (_, search) => {
    const [x] = exposed();
    const released = await bytesReleasedBy(() => search(x));
    expect(released).toBeGreaterThanOrEqual((BYTES * COUNT) / ROWS);
    expect(released).toBeLessThan(BYTES);
  });

  test('is not copied whole for a job that reads two parts', async () => {
    const [x] = exposed();
    const parts = () => [x.get(-1).sum(), head(x).sum(), x.get(-2).sum(), head(x).max()];
    expect(await bytesReleasedBy(() => nd.offload(parts))).toBeLessThan(BYTES);
  });

  test('has one copy for all its pending jobs, even as it grows', async () => {
    const [x, values] = exposed();
    const released = await bytesReleasedBy(async () => {
      const sums = await whileQueued(() => {
        const jobs = Array.from({ length: 20 }, (_, added) => {
          const rows = head(x, COUNT + added);
          const job = added % 2 ? total.async(rows) : nd.offload(() => rows.sum());
          values[(COUNT + added) * WIDTH] = 2;
          return job;
        });
        return Promise.all(jobs);
      });
      sums.forEach((sum, added) => {
        expect(sum.item()).toBe((COUNT + added) * WIDTH + added);
      });
    });
    expect(released).toBeLessThan(BYTES);
  });

  test.each(SEARCHES)('is copied again for %s once an element has changed', async (_, search) => {
    const [x, values] = exposed();
    const sums = await whileQueued(() =>
      Promise.all(
        [0, COUNT * WIDTH - 1, 12_345].map((place) => {
          values[place]++;
          return search(x);
        }),
      ),
    );
    expect(sums.map((sum) => sum.item() as number)).toEqual(
      [1, 2, 3].map((n) => COUNT * WIDTH + n),
    );
  });

  test('moves away from its jobs when its data is first taken', async () => {
    const x = stored();
    const change = () => (x.get(-1).data as Float64Array).buffer;
    expect(await copiesBeside(x, ALL_SEARCHES, () => new Uint8Array(change()).fill(0))).toBe(1);
    expect(x.max().item()).toBe(0);
  });
});

test('a server that always has jobs pending keeps nothing of the finished ones', () => {
  const { grownBytes, wrong } = runScenario<{ grownBytes: number; wrong: number }>(
    join(__dirname, 'scenarios', 'server.mjs'),
    { env: { NODE_OPTIONS: '--expose-gc' } },
  );
  expect(wrong).toBe(0);
  // A record of each job would come to over 2 MB.
  expect(grownBytes).toBeLessThan(500_000);
});

test('a job takes an empty array whose buffer was detached, as an eager op does', async () => {
  const values = new Float32Array(0);
  const x = nd.asarray(values);
  detach(values.buffer);
  expect((await nd.offload(() => x.negative())).shape).toEqual(x.negative().shape);
});

test('a pending save holds only the rows that it writes', async () => {
  const saveBeside = (row: number) => async () => {
    const x = stored();
    const saved = nd.save(path('x.npy'), head(x));
    x.set(row, 5);
    await saved;
  };
  const inside = await copiesIn(saveBeside(COUNT - 1));
  expect([await copiesIn(saveBeside(COUNT)), inside > 0]).toEqual([0, true]);
  expect(nd.loadSync(path('x.npy'), { format: 'npy' }).max().item()).toBe(1);
});
