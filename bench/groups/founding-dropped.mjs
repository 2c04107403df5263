/** The founding workloads as written by someone who never calls `scope` or `dispose`. */

import founding from './founding.mjs';

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'The same, with results left to the collector',
  order: 6,
  goal: { mean: 1, worst: 0.3 },
  dropResults: true,
  workloads: founding.workloads,
};
