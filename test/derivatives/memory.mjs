// Prints the memory that `grad` holds as it goes, and that of a training loop with no scope.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as nd from 'stridewise';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

function heldBytes() {
  nd.trim();
  collect();
  collect();
  return process.memoryUsage().arrayBuffers;
}

/** As shares of the memory of all the saved values, at the start and the end of the backward pass. */
function chain() {
  const idle = heldBytes();
  const [links, x] = [40, nd.random.defaultRng(1).random(500_000)];
  const [before, shares] = [heldBytes(), []];
  const probe = nd.customGrad(
    (y) => y,
    (g) => {
      nd.evaluate(g);
      shares.push((heldBytes() - before) / (links * (before - idle)));
      return g;
    },
  );
  nd.grad((first) => {
    let y = probe(first);
    for (let link = 0; link < links; link++) y = y.add(1).tanh();
    return probe(y.sum());
  })(x);
  return { forward: shares[0], atEnd: shares[1] };
}

/** The most resident memory in each half, in MiB. */
function loop() {
  const rng = nd.random.defaultRng(2);
  const [x, w] = [rng.random([256, 2]), rng.random([2, 256])];
  const gradient = nd.grad((own) => x.matmul(own).relu().square().mean());
  const [early, late] = [0, 1].map(() => {
    let most = 0;
    for (let step = 0; step < 1500; step++) {
      w.subtract(gradient(w).multiply(0.01), { out: w });
      most = Math.max(most, process.memoryUsage.rss() / 2 ** 20);
    }
    return most;
  });
  return { early, late };
}

console.log(JSON.stringify({ loop: loop(), chain: chain() }));
