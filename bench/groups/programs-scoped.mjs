/** The same programs with `scope` around each loop body. What outlives a body is still dropped. */

import * as nd from 'stridewise';
import { programWorkloads } from '../harness/programs.mjs';
import programs from './programs.mjs';

/** @type {import('../harness/groups.mjs').Group} */
export default {
  ...programs,
  title: 'The same, with a scope in each loop',
  order: 2,
  goal: { mean: 2.3, worst: 1 },
  workloads: (pick) => programWorkloads(pick, nd.scope),
};
