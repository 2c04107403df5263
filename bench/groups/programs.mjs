/** Whole programs, ported line for line from NumPy, with no `scope`, `dispose`, `out` or `compile`. */

import { programWorkloads } from '../harness/programs.mjs';

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Whole programs, as plain code',
  order: 1,
  goal: { mean: 1.6, worst: 0.8 },
  peers: ['numpy'],
  dropResults: true,
  wholePrograms: true,
  workloads: (pick) => programWorkloads(pick, (body) => body()),
};
