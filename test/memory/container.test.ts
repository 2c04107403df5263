import { join } from 'node:path';
import { memoryLimits } from '../../lib/memory/container';
import { useFolder } from '../support';
import { mockCgroups } from '../support/cgroups';
import { runScenario } from '../support/child';
import { testOfMemoryOnLinux } from '../support/platform';

const inRoot = useFolder();
const NONE = 2 ** 64;
const NONE_IN_VERSION_1 = '9223372036854771712';
const HARD = 'memory.limit_in_bytes';
const SOFT = 'memory.soft_limit_in_bytes';

// The number is what `process.constrainedMemory()` gives for those files.
test.each([
  ['a hard limit', '0::/', { 'memory.max': 800, 'memory.high': 'max' }, 800, [800, 800]],
  ['a soft limit', '0::/', { 'memory.max': 'max', 'memory.high': 200 }, 200, [Infinity, 200]],
  ['both', '0::/', { 'memory.max': 800, 'memory.high': 200 }, 200, [800, 200]],
  ['both, equal', '0::/', { 'memory.max': 200, 'memory.high': 200 }, 200, [200, 200]],
  ["a parent's", '0::/a/b', { 'a/memory.max': 500, 'a/b/memory.max': 800 }, 800, [500, 500]],
  ["only a parent's", '0::/a/b', { 'a/memory.max': 500 }, NONE, [500, 500]],
  ["a parent's soft limit", '0::/a/b', { 'a/memory.high': 200 }, 200, [Infinity, 200]],
  [
    'a reservation in version 1',
    '4:memory:/docker/abc\n0::/',
    { [`memory/${HARD}`]: NONE_IN_VERSION_1, [`memory/${SOFT}`]: 200 },
    200,
    [Infinity, 200],
  ],
  [
    "a parent's limit in version 1",
    '0::/\n4:memory:/a/b',
    { [`memory/a/${HARD}`]: 500, [`memory/a/b/${SOFT}`]: 200 },
    200,
    [500, 200],
  ],
  ['a limit whose files cannot be read', '', {}, 800, [800, 800]],
  ['no limit', '', {}, 0, [Infinity, Infinity]],
])('finds %s', (_, groups, files, constrained, [hard, lowest]) => {
  const root = mockCgroups(inRoot(), groups, files);
  expect(memoryLimits(constrained, root)).toEqual({ hard, lowest });
});

testOfMemoryOnLinux("only the hard limit refuses an array, and a parent's does too", () => {
  const files = { 'a/memory.max': 2 ** 30, 'a/b/memory.high': 2 ** 26 };
  const root = mockCgroups(inRoot(), '0::/a/b', files);
  expect(runScenario(join(__dirname, 'scenarios', 'soft-limit.mjs'), { args: [root] })).toEqual({
    aboveSoft: 2 ** 27,
    aboveHard: 'ERR_ND_MEMORY',
  });
});
