import { join } from 'node:path';
import * as nd from 'stridewise';
import { runScenario } from '../support/child';
import { testOfMemoryOnLinux } from '../support/platform';

const scenario = (name: string) => join(__dirname, 'scenarios', `${name}.mjs`);

const GIB = 2 ** 30;
const REFUSED = 'RangeError ERR_ND_MEMORY';

/** The system's OpenBLAS retries for ever when it has no room for a buffer. */
const testOfAddressSpace = nd.info().blas.endsWith('(system)') ? test.skip : testOfMemoryOnLinux;

type Outcomes = Record<string, number | string>;
type Report = { cramped: Outcomes; tooLarge: Outcomes; afterwards: Outcomes; peak: number };

function expectRefusalsThenRecovery({ tooLarge, afterwards }: Report): void {
  expect(Object.keys(tooLarge)).toHaveLength(22);
  expect(Object.entries(tooLarge).filter(([, outcome]) => outcome !== REFUSED)).toEqual([]);
  expect(afterwards).toEqual({ large: 15e6, job: 5, blasBuffer: 80 });
}

describe('a request too large throws ERR_ND_MEMORY, and the library goes on working', () => {
  testOfAddressSpace('under a cap on address space', () => {
    const run = <T>(limits: string, ...args: string[]) =>
      runScenario<T>(scenario('capped'), {
        args,
        launcher: ['sh', '-c', `ulimit -s 32768 ${limits} && exec "$@"`, 'sh'],
        // By default glibc reserves 64 MB for each thread, whenever that thread first allocates.
        env: { MALLOC_ARENA_MAX: '1' },
      });
    // Some versions of Node, and emulators, reserve most of a gigabyte for themselves.
    const cap = Math.max(GIB, run<number>('', 'measure') + GIB / 4);
    const report = run<Report>(`&& ulimit -v ${cap / 1024}`, 'address', `${cap}`);
    expect(report.cramped).toEqual({ job: REFUSED, team: 5, blasBuffer: REFUSED });
    expectRefusalsThenRecovery(report);
  });

  testOfMemoryOnLinux("under a container's memory limit", () => {
    const report = runScenario<Report>(scenario('capped'), { args: ['container', `${GIB}`] });
    // Stacks and BLAS buffers are hardly touched.
    expect(report.cramped).toEqual({ job: 5, team: 5, blasBuffer: 80 });
    expectRefusalsThenRecovery(report);
    expect(report.peak).toBeLessThan(GIB);
  });
});

testOfAddressSpace('with address space for one thread in BLAS, that thread does the work', () => {
  const cap = runScenario<number>(scenario('capped'), { args: ['measure'] }) + GIB;
  const largest = runScenario(scenario('one-blas-buffer'), {
    args: [`${cap}`],
    launcher: ['sh', '-c', `ulimit -v ${cap / 1024} && exec "$@"`, 'sh'],
    env: { MALLOC_ARENA_MAX: '1' },
  });
  expect(largest).toEqual([0.5, 400, 2]);
});

test("in Electron, working memory beyond malloc's limit is refused", () => {
  expect(runScenario(scenario('electron'))).toEqual({ tooLarge: 'ERR_ND_MEMORY', afterwards: 1 });
});

testOfMemoryOnLinux('in Electron, garbage is collected before an array is refused', () => {
  expect(runScenario(scenario('electron-garbage'))).toEqual({
    afterGarbage: [6e8, 6e8],
    afterFailure: 1e6,
  });
});

test('under --zero-fill-buffers, nothing is asked of the allocator whose failure is fatal', () => {
  const requestsWith = (NODE_OPTIONS: string) =>
    runScenario(scenario('zero-fill'), { env: { NODE_OPTIONS } });
  expect(requestsWith('')).toEqual([4]);
  expect(requestsWith('--zero-fill-buffers')).toEqual([]);
});

// Each loop makes at least twice the bound.
test.each([
  ['dropped', 4_000_000, 400],
  ['dropped', 50_000, 20_000],
  ['dropped', 500, 2_000_000],
  ['scoped', 4_000_000, 400],
])('%s results of %i bytes keep a synchronous loop under 400 MB', (mode, bytes, count) => {
  const peak = runScenario<number>(scenario('loop'), { args: [mode, `${bytes}`, `${count}`] });
  expect(peak).toBeLessThan(400e6);
});

testOfMemoryOnLinux('trim frees the FFT plans', () => {
  expect(runScenario<number>(scenario('plans'))).toBeGreaterThan(40e6);
});
