/** The likeliest states of a hidden Markov model, from log probabilities. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ transition, emission }, step) {
  const length = emission.shape[0];
  const bestPrevious = nd.zeros(emission.shape, { dtype: 'int64' });
  let score = emission.get(0);
  for (let t = 1; t < length; t++) {
    score = step(() => {
      const candidates = score.get(':', null).add(transition);
      bestPrevious.set(t, candidates.argmax(0));
      return candidates.max(0).add(emission.get(t));
    });
  }
  const path = nd.zeros(length, { dtype: 'int64' });
  path.set(-1, score.argmax());
  for (let t = length - 1; t > 0; t--) {
    step(() => {
      path.set(t - 1, bestPrevious.item(t, path.item(t)));
    });
  }
  return path;
}
