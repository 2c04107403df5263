/** Training a classifier with one hidden layer, by gradient descent on small batches. */

import * as nd from 'stridewise';

const BATCH = 64;
const RATE = 0.1;

/** @type {import('../harness/programs.mjs').Program} */
export function run({ x, labels, w1, w2, iterations }, step) {
  /** @type {nd.NDArray[]} */
  let [b1, b2] = [nd.zeros(w1.shape[1]), nd.zeros(w2.shape[1])];
  const targets = nd.eye(w2.shape[1]).get(labels);
  for (let i = 0; i < iterations; i++) {
    step(() => {
      const start = (i * BATCH) % (x.shape[0] - BATCH);
      const batch = x.get(nd.slice(start, start + BATCH));
      const hidden = nd.maximum(batch.matmul(w1).add(b1), 0);
      const logits = hidden.matmul(w2).add(b2);
      const odds = nd.exp(logits.subtract(logits.max(1, { keepdims: true })));
      const predicted = odds.divide(odds.sum(1, { keepdims: true }));
      const dLogits = predicted.subtract(targets.get(nd.slice(start, start + BATCH))).divide(BATCH);
      const dHidden = dLogits.matmul(w2.T).multiply(hidden.greater(0));
      w2 = w2.subtract(hidden.T.matmul(dLogits).multiply(RATE));
      b2 = b2.subtract(dLogits.sum(0).multiply(RATE));
      w1 = w1.subtract(batch.T.matmul(dHidden).multiply(RATE));
      b1 = b1.subtract(dHidden.sum(0).multiply(RATE));
      return [w1, b1, w2, b2];
    });
  }
  return [w1, b1, w2, b2];
}
