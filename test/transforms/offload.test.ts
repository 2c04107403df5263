import { getEventListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import * as nd from 'stridewise';
import { call, expectCode } from '../support';
import { endlessWork, thrownBy, whileQueued } from './support';

type Start = (x: nd.NDArray) => Promise<nd.NDArray>;

const total = (x: nd.NDArray): nd.NDArray => x.multiply(2).sum();
const STARTS: [string, Start][] = [
  ['offload', (x) => nd.offload(() => total(x))],
  ['async', nd.compile(total).async],
  ['async, captured', (x) => nd.compile(() => total(x)).async()],
];

function transfer({ buffer }: ArrayBufferView): void {
  const moved = structuredClone(buffer, { transfer: [buffer as ArrayBuffer] });
  new Uint8Array(moved).fill(0x7f);
}

test('resolves with what the function returned', async () => {
  const x = nd.array([1, 2]);
  let returned: unknown;
  const result = await nd.offload(() => {
    const made = { list: [x.add(1).get('::-1'), nd.array([7]), nd.zeros([0])], label: 'a' };
    returned = made;
    return made;
  });
  expect(result).toBe(returned);
  expect(result.list.map((y) => y.toArray())).toEqual([[3, 2], [7], []]);
  expect(await nd.offload(() => 5)).toBe(5);
});

test('an input that is returned comes as a view, which can be disposed on its own', async () => {
  const x = nd.array([1, 2]);
  const model = { weights: [x], name: 'a', self: undefined as unknown };
  model.self = model;
  const alone = await nd.offload(() => x);
  const nested = await nd.offload(() => ({ model, sum: x.sum() }));
  const compiled = await nd.compile((y) => y).async(x);
  x.set(0, 7);
  for (const view of [alone, nested.model.weights[0], compiled]) {
    expect(view.toArray()).toEqual([7, 2]);
    view.dispose();
  }
  expect([nested.sum.item(), nested.model.name]).toEqual([3, 'a']);
  expect(nested.model.self).toBe(nested.model);
  expect(model.weights[0]).toBe(x);
  expect(x.toArray()).toEqual([7, 2]);

  const later = nd.offload(() => x);
  x.dispose();
  expect((await later).toArray()).toEqual([7, 2]);
});

test('a result is an ordinary array, and no scope around the call takes it', async () => {
  const [job] = nd.scope(() => [nd.offload(() => nd.arange(300).add(nd.ones(300)))]);
  const x = await job;
  expect(x.isPrivate).toBe(true);
  const [later] = await whileQueued(() => {
    const next = nd.offload(() => x.get(':2').add(1));
    x.set(0, 9);
    return Promise.all([next]);
  });
  x.data[1] = 8;
  expect([later.toArray(), x.get(':3').toArray()]).toEqual([
    [2, 3],
    [9, 8, 3],
  ]);
  x.dispose();
  expectCode(() => x.add(1), 'ERR_ND_DISPOSED');
});

describe.each(STARTS)('%s sees its inputs as they were at the call', (_name, start) => {
  const CHANGES: [string, (x: nd.NDArray) => unknown][] = [
    ['fill', (x) => x.fill(5)],
    ['a write through a view', (x) => x.get('1:').add(1, { out: x.get('1:') })],
    ['data', (x) => (x.data as Float64Array).fill(5)],
    ['transfer', (x) => transfer(x.data)],
    ['dispose', (x) => [x.dispose(), nd.full(x.shape, 5), nd.full(x.shape, 5)]],
  ];
  const MAKERS = [
    (n: number) => nd.ones(n),
    (n: number) => nd.asarray(new Float64Array(n).fill(1)),
  ];

  test.each(CHANGES)('after %s', async (_change, change) => {
    for (const size of [4, 50_000]) {
      for (const make of MAKERS) {
        const result = await whileQueued(() => {
          const x = make(size);
          const job = start(x);
          change(x);
          return job;
        });
        expect(result.item()).toBe(2 * size);
      }
    }
  });

  test('and each job sees the writes before it', async () => {
    const x = nd.zeros(1000);
    const results = await whileQueued(() => Promise.all([1, 2, 3].map((k) => start(x.fill(k)))));
    expect([...results, x.sum()].map((y) => y.item())).toEqual([2000, 4000, 6000, 3000]);
  });

  test('from a reversed part of a buffer that then shrinks', async () => {
    const buffer = new ArrayBuffer(64, { maxByteLength: 64 });
    const values = new Int16Array(buffer, 2, 20);
    values.set([1, 2, 3, 4, 5, 6, 7, 8]);
    const result = await whileQueued(() => {
      const job = start(nd.asarray(values).get('7:2:-2'));
      buffer.resize(0);
      return job;
    });
    expect(result.item()).toBe(36n);
  });

  test.each([undefined, 2 ** 20])(
    'but reads shared memory live, up to %s',
    async (maxByteLength) => {
      const buffer = new SharedArrayBuffer(40, { maxByteLength });
      const values = new Float64Array(buffer, 8, 4);
      const result = await whileQueued(() => {
        const job = start(nd.asarray(values));
        if (maxByteLength) buffer.grow(maxByteLength);
        values.fill(3);
        return job;
      });
      expect(result.item()).toBe(24);
    },
  );
});

test('reads the part that a SharedArrayBuffer has grown by', async () => {
  const buffer = new SharedArrayBuffer(8, { maxByteLength: 2 ** 20 });
  const values = new Float64Array(buffer);
  buffer.grow(2 ** 20);
  values.fill(1);
  expect((await nd.offload(() => nd.sum(values))).item()).toBe(2 ** 17);
});

test('a view that async returns outlives the array it came from', async () => {
  const x = nd.arange(4);
  const job = nd.compile((y) => y.get('2:')).async(x);
  x.dispose();
  nd.full([4], 9);
  expect((await job).toArray()).toEqual([2, 3]);
});

describe('errors are rejections', () => {
  test.each<[string, () => unknown]>([
    ['while recording', () => nd.add(nd.ones(2), nd.ones(3))],
    ['an index out of range', () => nd.take(nd.arange(3).add(1), nd.array([1n]).add(2))],
    ['a negative exponent', () => nd.power(nd.array([2n]), nd.array([1n]).negative())],
    ['in a fused reduction', () => nd.full([3], -1).sqrt().nanargmax()],
    ['too large', () => nd.broadcastTo(nd.ones(1), [2 ** 50]).add(1)],
  ])('the eager one, %s', async (_name, body) => {
    const { name, code, message } = thrownBy(body);
    await expect(nd.offload(body)).rejects.toMatchObject({ name, code, message });
  });

  test.each<[string, unknown[]]>([
    ['no function', [1]],
    ['an async function', [async () => nd.ones(1)]],
    ['an unknown option', [() => 1, { sigal: 1 }]],
    ['a null signal', [() => 1, { signal: null }]],
    ['half a signal', [() => 1, { signal: { throwIfAborted() {} } }]],
    ['a surplus argument', [() => 1, {}, 1]],
  ])('%s', async (_name, args) => {
    await expect(call('offload', ...args)).rejects.toMatchObject({ code: 'ERR_ND_ARGUMENT' });
  });
});

describe('aborting rejects with the reason', () => {
  const reason = new Error('no longer wanted');

  test('before the call, without calling the function', async () => {
    const fn = jest.fn();
    await expect(nd.offload(fn, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    expect(fn).not.toHaveBeenCalled();
  });

  test('inside the function', async () => {
    const controller = new AbortController();
    const job = nd.offload(() => [controller.abort(reason), endlessWork()], {
      signal: controller.signal,
    });
    await expect(job).rejects.toBe(reason);
  });

  test.each([0, 20])(
    'after %i ms, for queued and running jobs, and frees the threads',
    async (ms) => {
      const [first, second] = [new AbortController(), new AbortController()];
      const start = ({ signal }: AbortController): Promise<unknown>[] =>
        Array.from({ length: 12 }, () =>
          nd.offload(endlessWork, { signal }).catch((error) => error),
        );
      const [running, queued] = [start(first), start(second)];
      if (ms > 0) await sleep(ms);
      second.abort(reason);
      expect(new Set(await Promise.all(queued))).toEqual(new Set([reason]));
      first.abort(reason);
      expect(new Set(await Promise.all(running))).toEqual(new Set([reason]));
      expect((await nd.offload(() => nd.ones(3).sum())).item()).toBe(3);
    },
  );

  test.each([1, 2])(
    'and stops one long reduction on %i threads',
    async (threads) => {
      const before = nd.getNumThreads();
      const controller = new AbortController();
      nd.setNumThreads(threads);
      try {
        const job = nd.offload(endlessWork, { signal: controller.signal });
        await sleep(50);
        controller.abort(reason);
        await expect(job).rejects.toBe(reason);
        // With one thread, the next job can start only once that one has really ended.
        nd.setNumThreads(1);
        expect((await nd.offload(() => nd.ones(3).sum())).item()).toBe(3);
      } finally {
        nd.setNumThreads(before);
      }
    },
    10_000,
  );

  test('but not once the job is done, and no listener stays', async () => {
    const controller = new AbortController();
    const { signal } = controller;
    const results = await Promise.all([1, 2].map((n) => nd.offload(() => nd.ones(n), { signal })));
    expect(getEventListeners(signal, 'abort')).toEqual([]);
    controller.abort();
    expect(results.map((x) => x.toArray())).toEqual([[1], [1, 1]]);
  });
});
