/** What examples/nearest-server.mjs measures of its own process. */

import { monitorEventLoopDelay } from 'node:perf_hooks';

/** @type {(nanoseconds: number) => string} */
const inMilliseconds = (nanoseconds) => `${(nanoseconds / 1e6).toFixed(1)} ms`;

/**
 * Prints a line each second.
 *
 * @param {import('node:http').Server} server
 * @param {import('./nearest-index.mjs').Index} index
 * @returns {() => void} Stops, and prints the totals.
 */
export function startMonitor(server, index) {
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;

  let answered = 0;
  server.on('request', (_request, response) => response.on('finish', () => answered++));

  // Each sample includes the 1 ms between samples.
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();

  const printProgress = () => {
    const time = elapsed().toFixed(1).padStart(5);
    const resident = (process.memoryUsage.rss() / 2 ** 20).toFixed(0);
    console.log(`${time} s: ${index.count} rows, ${answered} answered, ${resident} MiB resident`);
  };
  printProgress();
  const ticker = setInterval(printProgress, 1000);

  return () => {
    clearInterval(ticker);
    delay.disable();
    printProgress();
    const [median, p99, worst] = [50, 99, 100].map((rank) =>
      inMilliseconds(delay.percentile(rank)),
    );
    console.log(`Throughput: ${(answered / elapsed()).toFixed(0)} requests/s`);
    console.log(`Event-loop delay: median ${median}, p99 ${p99}, worst ${worst}`);
  };
}
