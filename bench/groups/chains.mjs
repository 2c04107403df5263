/** Expressions as plain code: no `compile`, and no `scope` to release their temporaries. */

import { listExpressions } from '../expressions.mjs';

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Chains of ops, as plain code',
  order: 3,
  goal: { mean: 2, worst: 1 },
  dropResults: true,
  workloads: (pick) =>
    listExpressions(pick).map(({ compute, ...workload }) => ({
      ...workload,
      ours: (inputs) => compute(...Object.values(inputs)),
    })),
};
