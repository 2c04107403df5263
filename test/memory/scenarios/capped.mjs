// Leaves itself little room under a cap, then asks for more in each way that allocates. The cap is
// `ulimit -v`, or a container's limit, which is mocked: the peak shows whether a real one would hold.
import { readFileSync } from 'node:fs';

const MB = 2 ** 20;
const [kind, cap] = [process.argv[2], Number(process.argv[3])];
if (kind === 'container') process.constrainedMemory = () => cap;
const nd = await import('stridewise');

function statusBytes(field) {
  const status = readFileSync('/proc/self/status', 'utf8');
  return 1024 * Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1]);
}

if (kind === 'measure') {
  console.log(statusBytes('VmSize'));
  process.exit();
}

const ballast = [];

/** A container's limit counts only the pages that are touched, and has a margin of a sixteenth. */
function leaveRoom(bytes) {
  const dtype = 'uint8';
  if (kind === 'container') {
    ballast.push(nd.ones(cap - cap / 16 - statusBytes('RssAnon') - bytes, { dtype }));
    nd.evaluate(...ballast);
  } else {
    ballast.push(nd.zeros(cap - statusBytes('VmSize') - bytes, { dtype }));
  }
}

async function outcomesOf(attempts) {
  const outcomes = {};
  for (const [name, attempt] of Object.entries(attempts)) {
    try {
      outcomes[name] = Number(await attempt());
    } catch (error) {
      outcomes[name] = `${error.name} ${error.code}`;
    }
  }
  return outcomes;
}

const ones = (shape) => nd.broadcastTo(nd.ones([]), shape);
const LENGTH = 25e6;
const large = ones([LENGTH]);
const product = () => nd.matmul(nd.ones([80, 80]), nd.ones([80, 80])).item(0);
const job = async () => (await nd.offload(() => nd.hypot(nd.full(1e5, 3), 4).max())).item();

// Less than a thread's stack, so that neither a job's thread nor a team can start.
leaveRoom(24 * MB);
const cramped = await outcomesOf({
  job,
  team: () => nd.hypot(nd.full(2e5, 3), 4).max(),
  blasBuffer: product,
});

ballast.pop().dispose();
nd.trim();
// This fails, and on the way has the garbage collected.
await outcomesOf({ tooMuch: () => nd.zeros(cap - 8 * MB, { dtype: 'uint8' }) });
leaveRoom(100 * MB);
const tooLarge = await outcomesOf({
  zeros: () => nd.zeros(LENGTH),
  empty: () => nd.empty(LENGTH),
  full: () => nd.full(LENGTH, 1),
  add: () => nd.scope(() => large.add(1)),
  tile: () => nd.tile([1], LENGTH),
  copy: () => large.copy(),
  toTypedArray: () => large.toTypedArray(),
  share: () => nd.share(large),
  encode: () => nd.encode(large, 'npy'),
  compiled: () => nd.compile((x) => x.add(1))(large),
  offloaded: () => nd.offload(() => large.add(1)),
  // The results of these fit, and their working memory does not.
  overlap: () => ballast[0].set('::-1', ballast[0]),
  median: () => large.median(),
  argsort: () => ones([9e6]).argsort(),
  quantiles: () => nd.scope(() => nd.quantile([1, 2], ones([2e6]))),
  fftPlan: () => nd.fft.fft(ones([2_000_003])),
  determinant: () => nd.linalg.det(ones([5000, 5000])),
  singularValues: () => nd.linalg.svdvals(ones([5000, 5000])),
  choice: () => nd.random.defaultRng(1).choice(LENGTH, 2e6, { replace: false }),
  insert: () => nd.insert(nd.zeros(7e6, { dtype: 'uint8' }), [1, 2], 0),
  queuedTemporary: async () => {
    const ahead = Array.from({ length: 8 }, job);
    const queued = nd.offload(() => large.roll(1).sum());
    return (await Promise.all([queued, ...ahead]))[0];
  },
  jobScratch: () => nd.offload(() => large.median()),
});

// Dropped, not disposed: the library must have it collected.
ballast.length = 0;
const afterwards = await outcomesOf({
  large: () => nd.scope(() => nd.ones(15e6).sum()),
  job,
  // Native code cannot have it collected before it fails, only afterwards.
  blasBuffer: () => outcomesOf({ product }).then(product),
});
// The kernel can drop the pages of files.
const peak = statusBytes('VmHWM') - statusBytes('RssFile');
console.log(JSON.stringify({ cramped, tooLarge, afterwards, peak }));
