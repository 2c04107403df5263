// Asks for more memory than `ulimit -v` allows, in each way that allocates.
import * as nd from 'stridewise';

/** Within the largest buffer of Node 20, so the size alone is no error. */
const LENGTH = 3.5e9;
const dtype = 'uint8';
const one = nd.ones([1], { dtype });
const huge = nd.broadcastTo(one, [LENGTH]);

/** @returns {nd.NDArray} An array with no room for a copy of it, but enough for the runtime. */
function largestZeros() {
  const reserve = new ArrayBuffer(3e8);
  for (let length = LENGTH; length > reserve.byteLength; length -= 2e8) {
    try {
      return nd.zeros([length], { dtype });
    } catch {
      // Too large: try the next size down.
    }
  }
  throw new Error('the limit is too low for this test');
}

/** @type {Record<string, () => unknown>} */
const attempts = {
  zeros: () => nd.zeros([LENGTH], { dtype }),
  empty: () => nd.empty([LENGTH], { dtype }),
  full: () => nd.full([LENGTH], 1, { dtype }),
  add: () => nd.scope(() => nd.add(huge, 1)),
  tile: () => nd.tile(one, [LENGTH]),
  copy: () => huge.copy(),
  astype: () => huge.astype('int8'),
  toTypedArray: () => huge.toTypedArray(),
  overlap() {
    const x = largestZeros();
    x.set('::-1', x);
  },
};

/** @type {Record<string, string>} */
const failures = {};
for (const [name, attempt] of Object.entries(attempts)) {
  try {
    attempt();
  } catch (thrown) {
    const error = /** @type {NodeJS.ErrnoException} */ (thrown);
    failures[name] = `${error.name} ${error.code}`;
  }
}
console.log(JSON.stringify({ failures, after: nd.ones([1e6]).add(2).item(999_999) }));
