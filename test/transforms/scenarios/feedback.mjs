// Feeds each job's result to the next, disposing nothing, and prints how much memory stays live.
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as nd from 'stridewise';

const LENGTH = 2 ** 17;

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

let x = nd.zeros(LENGTH);
for (let i = 0; i < 50; i++) x = await nd.offload(() => x.add(1));
for (let i = 0; i < 3; i++) {
  await sleep(10);
  collect();
}
const liveArrays = process.memoryUsage().arrayBuffers / (8 * LENGTH);
console.log(JSON.stringify({ value: x.item(0), liveArrays }));
