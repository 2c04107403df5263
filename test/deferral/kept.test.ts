// A few kept results must not hold the memory of the many that were dropped.

import { join } from 'node:path';
import { runScenario } from '../support/child';

const MB = 2 ** 20;

// If nothing were let go, the first would hold 400 MB, and each of the others over 1,600 MB.
// Their peaks vary from about 300 to 450 MB, with the timing of V8's collections.
test.each([
  ['scalars', 64],
  ['snapshots', 512],
  ['slivers', 512],
  ['consumed', 512],
])('%s hold under %i MB, and keep their values', (loop, most) => {
  const scenario = join(__dirname, 'scenarios/kept.mjs');
  const { peak, isRight } = runScenario<{ peak: number; isRight: boolean }>(scenario, {
    args: [loop],
  });
  expect(isRight).toBe(true);
  expect(peak).toBeLessThan(most * MB);
});
