import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import * as nd from 'stridewise';
import { expectCode, onEachTeam } from '../support';
import { type ChildOptions, runScenario } from '../support/child';
import { testOnLinux } from '../support/platform';
import { addon, probe } from '../support/probe';

const scenario = (name: string) => join(__dirname, 'scenarios', `${name}.mjs`);

const initial = nd.getNumThreads();
afterEach(() => nd.setNumThreads(initial));

describe('setNumThreads', () => {
  test.each([1, 2, 5])('sets the count that getNumThreads and info report: %i', (count) => {
    nd.setNumThreads(count);
    expect([nd.getNumThreads(), nd.info().threads]).toEqual([count, count]);
  });

  test('refuses anything but a positive integer, and changes nothing', () => {
    for (const count of [0, -1, 2 ** 40]) {
      expectCode(() => nd.setNumThreads(count), 'ERR_ND_VALUE', `${count}`);
    }
    for (const count of [1.5, Number.NaN, '2', undefined]) {
      expect(() => nd.setNumThreads(count as number)).toThrow(/setNumThreads/);
    }
    expect(nd.getNumThreads()).toBe(initial);
  });
});

describe('the default thread count', () => {
  const countWith = (options: ChildOptions) =>
    runScenario<{ numThreads: number }>(scenario('info'), options).numThreads;

  test('is at least one, and at most one per core', () => {
    const count = countWith({});
    expect(count).toBeGreaterThanOrEqual(1);
    expect(count).toBeLessThanOrEqual(availableParallelism());
  });

  test.each([
    ['1', 1],
    ['3', 3],
    ['1,4', 1],
  ])('follows OMP_NUM_THREADS=%s', (value, count) => {
    expect(countWith({ env: { OMP_NUM_THREADS: value } })).toBe(count);
  });

  test('is not lowered by OMP_PROC_BIND, which pins the thread that loads the addon', () => {
    expect(countWith({ env: { OMP_PROC_BIND: 'true' } })).toBe(countWith({}));
  });

  testOnLinux('follows the affinity mask', () => {
    const [, core] =
      /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8')) ?? [];
    expect(countWith({ launcher: ['taskset', '-c', core] })).toBe(1);
  });
});

describe('the threads', () => {
  const observe = (...args: string[]) =>
    runScenario<{ started: number; load: number }>(scenario('idle'), { args });

  testOnLinux('are not started when the count is one', () => {
    expect(observe('1').started).toBe(0);
  });

  testOnLinux.each(['main thread', 'worker'])('sleep when idle, loaded first by a %s', (loader) => {
    const { started, load } = observe('2', loader);
    expect(started).toBeGreaterThan(0);
    expect(load).toBeLessThan(0.1);
  });
});

describe('a team', () => {
  const teamsFor = (size: number) => {
    const x = nd.zeros([size], { dtype: 'float32' });
    nd.evaluate(x);
    return probe(() => nd.add(x, x), { teams: true }).teams;
  };

  // The estimate for this sum is 0.18 ns for each element, and each thread must get 4 µs.
  test.each([
    [2, 44_416],
    [3, 66_624],
    [7, 155_520],
  ])('of %i takes a float32 sum of more than %i elements', (threads, most) => {
    nd.setNumThreads(threads);
    expect([teamsFor(most), teamsFor(most + 1)]).toEqual([{}, { [threads]: 1 }]);
  });

  test('is not started again by the loops within a loop', () => {
    const x = nd.ones([2 ** 20]);
    const total = nd.compile((a: nd.NDArray) => a.exp().sum());
    nd.setNumThreads(3);
    nd.evaluate(x);
    expect(probe(() => total(x), { teams: true }).teams).toEqual({ 3: 1 });
  });

  // Accelerate manages threads of its own.
  (/openblas/i.test(addon.blas) ? test : test.skip)(
    'is leased to BLAS, unless the count is one',
    () => {
      const x = nd.ones([600, 600]);
      const leases = [1, 2].map((threads) => {
        nd.setNumThreads(threads);
        return probe(() => nd.linalg.det(x), { teams: true }).leases;
      });
      expect(leases).toEqual([0, 1]);
    },
  );
});

describe('results are identical at any thread count', () => {
  const [rows, columns] = [701, 1203];
  const x = nd
    .linspace(0.1, 9, rows * columns)
    .astype('float32')
    .reshape([rows, columns]);
  const pixels = x.reshape([rows, -1, 3]);
  const inPlace = (op: (y: typeof x) => nd.NDArray) => () => op(x.copy());

  const OPS: Record<string, () => nd.NDArray> = {
    'add a row': () => x.add(x.get(0)),
    'add a transposed operand': () => x.add(x.reshape([columns, rows]).T),
    'subtract from pixels': () => pixels.subtract([0.1, 0.2, 0.3]),
    // A chunk's ragged end must round as its whole vectors do.
    power: () => x.power(x.get('::-1')),
    arctan2: () => x.arctan2(1.7),
    logaddexp: () => x.logaddexp(x.get(':', '::-1')),
    'complex multiply': () => x.astype('complex64').multiply({ re: 0.3, im: 0.7 }).power(2),
    astype: () => x.T.astype('float16'),
    linspace: () => nd.linspace(-1, 7, 1_000_003),
    broadcastAlong: () => nd.broadcastAlong('divide', x, x.get(':', 0), 0),
    roll: () => pixels.roll([5, 1], { axis: [0, 2] }),
    'roll in place': inPlace((y) => y.roll([5, 77], { axis: [0, 1], out: y })),
    'overlapping out': inPlace((y) => nd.add(y.get('1:'), y.get(':-1'), { out: y.get('1:') })),
    tile: () => x.tile([2, 1]),
    'channels first': () => pixels.transpose([2, 0, 1]).copy(),
    matrixDiagPart: () => nd.matrixDiagPart(x.reshape([-1, 1, 3])),
  };

  test.each(Object.keys(OPS))('%s', (name) => {
    const digest = () => createHash('md5').update(OPS[name]().toTypedArray()).digest('hex');
    const digests = onEachTeam(() => nd.scope(digest), [2, 3, 7]);
    expect(digests).toEqual(new Array(4).fill(digests[0]));
  });
});

testOnLinux('where threads cannot be started, ops run on one', () => {
  const limits = 'ulimit -s 65536 && ulimit -v 4000000 && exec "$@"';
  expect(runScenario(scenario('no-threads'), { launcher: ['sh', '-c', limits, 'sh'] })).toBe(5);
});
