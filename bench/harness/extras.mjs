/** Measurements that are chosen like groups, but have no workloads and no peers. */

import { formatTime, verdict } from './figures.mjs';
import { measureImport } from './import-time.mjs';
import { measureResident } from './resident.mjs';

/** @type {{ name: string, title: string, run: () => string }[]} Each run gives a sentence. */
export const EXTRAS = [
  {
    name: 'memory',
    title: 'Memory',
    run() {
      const { results, megabytesEach, peak, goal } = measureResident();
      return (
        `A synchronous loop that drops ${results.toLocaleString('en')} results of ${megabytesEach} MB ` +
        `peaks at ${Math.round(peak)} MB resident (goal under ${goal} MB: ${verdict(peak < goal)}).`
      );
    },
  },
  {
    name: 'import',
    title: 'Import',
    run() {
      const { required, imported, processes, goal } = measureImport();
      const isMet = Math.max(required, imported) < goal;
      return (
        `\`require\` takes ${formatTime(required)} and \`import\` ${formatTime(imported)}, as medians of ` +
        `${processes} new processes each (goal under ${formatTime(goal)}: ${verdict(isMet)}).`
      );
    },
  },
];
