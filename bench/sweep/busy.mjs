/** Whether threads do harm when another process keeps a core busy. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as nd from 'stridewise';
import { evaluateResult } from '../harness/evaluate.mjs';

/** The most that the default thread count may take, over one thread's time. */
const GOAL = 1.3;
const ROUNDS = 3;
/** Many scheduler slices, since the harm comes as rare, long stalls. For that, times are means. */
const TURN_MILLISECONDS = 200;

/** @type {[string, number[], (x: any) => unknown][]} */
const WORKLOADS = [
  ['add', [3e4], (x) => nd.add(x, x)],
  ['add', [1e5], (x) => nd.add(x, x)],
  ['add', [1e6], (x) => nd.add(x, x)],
  ['add', [1e7], (x) => nd.add(x, x)],
  ['exp', [1e6], (x) => nd.exp(x)],
  ['sum', [1e6], (x) => nd.sum(x)],
  ['sort', [1e6], (x) => nd.sort(x)],
  ['matmul', [128, 128], (x) => nd.matmul(x, x)],
  ['matmul', [1024, 1024], (x) => nd.matmul(x, x)],
  ['matmul by its transpose', [512, 512], (x) => nd.matmul(x, x.T)],
  ['solve', [512, 512], (x) => nd.linalg.solve(x, x)],
  ['svd', [200, 200], (x) => nd.linalg.svd(x)],
];

/** @type {(call: () => void, threads: number) => number} Milliseconds per call. */
function takeTurn(call, threads) {
  nd.setNumThreads(threads);
  const start = performance.now();
  let calls = 0;
  for (; performance.now() - start < TURN_MILLISECONDS; calls++) nd.scope(call);
  return (performance.now() - start) / calls;
}

/**
 * @param {RegExp} ops
 * @returns {Promise<void>}
 */
export async function reportBusy(ops) {
  const threads = nd.getNumThreads();
  // It ends by itself if this process does.
  const spin = `console.log(); for (;;) { for (let i = 0; i < 1e7; i++); process.kill(${process.pid}, 0); }`;
  const rival = spawn(process.execPath, ['-e', spin], { stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    await once(rival.stdout, 'data');
    console.log(
      `Time on ${threads} threads over time on one, beside a busy process (goal ${GOAL}×)`,
    );
    for (const [op, shape, compute] of WORKLOADS.filter(([op]) => ops.test(op))) {
      const x = nd.random.defaultRng(0).random(shape, { dtype: 'float32' });
      const call = () => evaluateResult(compute(x));
      nd.scope(call);
      let [together, alone] = [0, 0];
      for (let round = 0; round < ROUNDS; round++) {
        together += takeTurn(call, threads);
        alone += takeTurn(call, 1);
      }
      const ratio = together / alone;
      console.log(
        `${ratio.toFixed(2).padStart(6)}×  ${op} [${shape}]${ratio > GOAL ? ': missed' : ''}`,
      );
    }
  } finally {
    rival.kill();
    nd.setNumThreads(threads);
  }
}
