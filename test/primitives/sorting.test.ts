// Audits of what no NumPy fixture reaches.

import './from-source';
import * as nd from 'stridewise';
import { audit } from './auditor';

test.each([[3], [[1, 4]]])('argpartition around %j is made of primitives', (kth) => {
  const x = nd.random.defaultRng(1).random([6, 5]);
  const order = audit(x, () => nd.argpartition(x, kth, 0));
  const placed = nd.takeAlongAxis(x, order, { axis: 0 });
  expect(placed.take(kth, { axis: 0 }).toArray()).toEqual(
    x.sort(0).take(kth, { axis: 0 }).toArray(),
  );
});
