// Under `ulimit -v`, leaves room for one of BLAS's 128 MiB buffers, and then offers it two threads.
import { readFileSync } from 'node:fs';
import * as nd from 'stridewise';

nd.setNumThreads(2);
// Starts the team, whose stacks take room too.
nd.hypot(nd.full(2e5, 3), 4);
const used = 1024 * Number(/VmSize:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
const ballast = nd.zeros(Number(process.argv[2]) - used - 220 * 2 ** 20, { dtype: 'uint8' });

const twice = nd.eye(300).multiply(2);
const results = [
  nd.linalg.inv(twice),
  nd.ones([400, 400]).matmul(nd.ones([400, 400])),
  nd.linalg.svdvals(twice.broadcastTo([2, 300, 300])),
];
ballast.dispose();
console.log(JSON.stringify(results.map((result) => result.max().item())));
