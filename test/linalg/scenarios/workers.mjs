// Runs BLAS and LAPACK in several workers at once, while the main thread forks and changes the
// thread count. Prints the largest residual, and exits with the workers still busy.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import * as nd from 'stridewise';

const SIDE = 150;

/** @param {number} seed */
function residual(seed) {
  return nd.scope(() => {
    const noise = nd
      .arange(SIDE * SIDE)
      .multiply(seed + Math.SQRT2)
      .remainder(1);
    const a = noise.reshape([SIDE, SIDE]).add(nd.eye(SIDE).multiply(SIDE));
    const { Q, R } = nd.linalg.qr(a);
    return nd.linalg.norm(Q.matmul(R).matmul(nd.linalg.inv(a)).subtract(nd.eye(SIDE))).item();
  });
}

if (isMainThread) {
  const workers = [1, 2, 3].map(
    (seed) => new Worker(new URL(import.meta.url), { workerData: seed }),
  );
  const reports = workers.map((worker) => once(worker, 'message'));
  await Promise.all(workers.map((worker) => once(worker, 'online')));
  const residuals = [2, 3, 1, 2].map((threads) => {
    nd.setNumThreads(threads);
    execFileSync(process.execPath, ['--version']);
    return residual(threads);
  });
  console.log(Math.max(...residuals, ...(await Promise.all(reports)).flat()));
  process.exit(0);
} else {
  parentPort?.postMessage(Math.max(...Array.from({ length: 15 }, () => residual(workerData))));
  while (true) residual(workerData);
}
