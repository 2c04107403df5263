/** Expressions under `compile`, against JAX, which also fuses them. */

import * as nd from 'stridewise';
import { listExpressions } from '../expressions.mjs';

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'The same chains under compile',
  order: 4,
  goal: { mean: 1.8, worst: 0.95 },
  peers: ['jaxJit'],
  workloads: (pick) =>
    listExpressions(pick).map(({ compute, ...workload }) => ({
      ...workload,
      setup: () => nd.compile(compute),
      ours: (inputs, compiled) => compiled(...Object.values(inputs)),
    })),
};
