/** Peak resident memory of a synchronous loop that drops its results, in a process of its own. */

import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import * as nd from 'stridewise';

const SCRIPT = fileURLToPath(import.meta.url);
const RESULTS = 10_000;
const RESULT_MEGABYTES = 4;
const GOAL_MEGABYTES = 400;

/** @typedef {{ results: number, megabytesEach: number, peak: number, goal: number }} Resident In MB. */

/** @returns {Resident} */
export function measureResident() {
  const peak = Number(execFileSync(process.execPath, [SCRIPT], { encoding: 'utf8' }));
  return { results: RESULTS, megabytesEach: RESULT_MEGABYTES, peak, goal: GOAL_MEGABYTES };
}

/** @returns {number} */
function dropResults() {
  const x = nd.ones([(RESULT_MEGABYTES * 1e6) / 4], { dtype: 'float32' });
  // Sampled, because on Linux `maxRSS` starts from the peak of the parent process.
  let peak = 0;
  for (let i = 0; i < RESULTS; i++) {
    nd.evaluate(nd.add(x, x));
    peak = Math.max(peak, process.memoryUsage.rss());
  }
  return peak / 1e6;
}

if (process.argv[1] === SCRIPT) process.stdout.write(String(dropResults()));
