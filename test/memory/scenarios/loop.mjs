// Prints the peak resident bytes of a loop that never yields. Arguments: mode, bytes, count.
import * as nd from 'stridewise';

const [mode, bytes, count] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];
const x = nd.ones([bytes], { dtype: 'uint8' });
/** @type {() => void} */
const step = () => nd.evaluate(nd.add(x, x));

// Sampled, because on Linux `maxRSS` starts from the peak of the parent process.
const interval = Math.ceil(4e6 / bytes);
let peak = 0;
for (let i = 0; i < count; i++) {
  if (mode === 'scoped') nd.scope(step);
  else step();
  if (i % interval === 0) peak = Math.max(peak, process.memoryUsage.rss());
}
console.log(JSON.stringify(peak));
