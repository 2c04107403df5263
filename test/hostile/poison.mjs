// Free memory is filled with a pattern, which a result shows if it is read stale or after disposal.

import * as nd from 'stridewise';

const pattern = nd.array([0xa5c396e1b478d2f1n], { dtype: 'uint64' });
const patternBytes = Buffer.from(pattern.toTypedArray().buffer);

/** Of the pool's smallest sizes, which most results have. */
const fills = [4, 4, 4, 4, 8, 8, 12, 16, 20, 24, 36].map((words) =>
  nd.broadcastTo(pattern, [words]),
);

export function poisonPool() {
  for (const x of fills.map((fill) => fill.copy())) x.dispose();
}

export function isPoisoned({ buffer, byteOffset, byteLength }) {
  return Buffer.from(buffer, byteOffset, byteLength).includes(patternBytes);
}
