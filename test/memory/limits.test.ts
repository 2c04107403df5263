import { join } from 'node:path';
import { runScenario, testOnLinux } from '../runtime/child';

const scenario = (name: string) => join(__dirname, 'scenarios', `${name}.mjs`);

testOnLinux('a failed allocation throws ERR_ND_MEMORY, and the library goes on working', () => {
  const { failures, after } = runScenario<{ failures: Record<string, string>; after: number }>(
    scenario('exhaust'),
    { launcher: ['sh', '-c', 'ulimit -v 3000000 && exec "$@"', 'sh'] },
  );
  const error = 'RangeError ERR_ND_MEMORY';
  expect(failures).toEqual({
    zeros: error,
    empty: error,
    full: error,
    add: error,
    tile: error,
    copy: error,
    astype: error,
    toTypedArray: error,
    overlap: error,
  });
  expect(after).toBe(3);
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
