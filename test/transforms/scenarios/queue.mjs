// Queues many jobs that each need a large temporary, and prints how much the process grew.
import * as nd from 'stridewise';

const [JOBS, LENGTH] = [5000, 100_000];
const x = nd.arange(LENGTH);
const start = () => nd.offload(() => x.roll(1).sum());

await start();
const before = process.resourceUsage().maxRSS;
const sums = await Promise.all(Array.from({ length: JOBS }, start));
const grownBytes = 1024 * (process.resourceUsage().maxRSS - before);
// Untouched pages are not resident, but the runtime counts them.
const { arrayBuffers } = process.memoryUsage();
console.log(JSON.stringify({ grownBytes, arrayBuffers, sums: [...new Set(sums.map(Number))] }));
