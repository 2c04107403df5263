// Keeps a few results of a loop that never yields, and drops the rest. Prints the most bytes that
// buffers took up, and whether the kept values were right at the end.

import * as nd from 'stridewise';

const ones = (size) => nd.ones(size).roll(1);

/** How many times to run each body. It returns an array whose elements all equal its argument. */
const LOOPS = {
  scalars: [
    50_000,
    (turn, small = ones(128)) => {
      for (let count = 0; count < 7; count++) small.add(1);
      return small.max().multiply(turn);
    },
  ],
  // Each would otherwise hold a nursery of its own.
  snapshots: [
    400,
    (turn) => {
      for (let count = 0; count < 8; count++) ones(65_536);
      return nd.full(1024, turn);
    },
  ],
  // Each is deferred, and reads a sliver of an array of 8 MB.
  slivers: [
    200,
    (turn) =>
      ones(2 ** 20)
        .get(':4096')
        .multiply(turn),
  ],
  consumed: [
    200,
    (turn) => {
      const sliver = ones(2 ** 20)
        .get(':4096')
        .multiply(turn);
      sliver.sum();
      return sliver;
    },
  ],
};

const [turns, body] = LOOPS[process.argv[2]];
const kept = [];
let peak = 0;
for (let turn = 0; turn < turns; turn++) {
  kept.push(body(turn));
  if (turn % Math.ceil(turns / 200) === 0)
    peak = Math.max(peak, process.memoryUsage().arrayBuffers);
}
console.log(JSON.stringify({ peak, isRight: kept.every((x, turn) => x.equal(turn).all().item()) }));
