/** Rewrites the figures in the README and docs/performance.md, and the chart, from kept results. */

import { readFileSync, writeFileSync } from 'node:fs';
import { EXTRAS } from '../harness/extras.mjs';
import { describeInputs } from '../harness/figures.mjs';
import { loadGroups } from '../harness/groups.mjs';
import { readResults } from '../harness/results.mjs';
import { drawChart } from './chart.mjs';
import { fullResults, headlineTable } from './tables.mjs';

/**
 * @typedef {Omit<import('../harness/groups.mjs').LoadedGroup, 'workloads'>
 *   & { rows: (import('../harness/results.mjs').Row & { name: string })[] }} MeasuredGroup
 */

const ROOT = new URL('../../', import.meta.url);
const START = '<!-- Written by `npm run bench -- --publish` -->';
const END = '<!-- End of written figures -->';

/** @returns {Promise<void>} */
export async function publish() {
  const { groups: kept, extras } = readResults();
  const groups = (await loadGroups(false)).map(({ workloads, ...group }) => ({
    ...group,
    rows: workloads.map((workload) => {
      const row = kept[group.name]?.[workload.name];
      if (!row?.setUp || row.inputs !== describeInputs(workload)) {
        throw new Error(`no result is kept for "${workload.name}": run the group ${group.name}`);
      }
      return { ...row, name: workload.name };
    }),
  }));
  const absent = EXTRAS.find(({ name }) => extras[name] === undefined);
  if (absent) throw new Error(`no result is kept for the group ${absent.name}: run it`);
  const rows = groups.flatMap((group) => group.rows);
  const setUp = describeSetUp(rows);

  const rounds = Math.min(...rows.map((row) => row.rounds));
  replaceFigures('README.md', headlineTable(groups));
  replaceFigures('docs/performance.md', fullResults(groups, extras, setUp, rounds));
  writeFileSync(new URL('docs/performance.svg', ROOT), drawChart(groups));
  const oldest = rows.map(({ date }) => date).sort()[0];
  console.log(
    `Published ${rows.length} results of ${rounds} rounds. The oldest is from ${oldest}.`,
  );
}

/**
 * A run starts only the peers that it needs, so each row knows a part of the set-up.
 *
 * @param {import('../harness/results.mjs').Row[]} rows
 * @returns {string}
 */
function describeSetUp(rows) {
  /** @type {Record<string, string>} */
  const whole = {};
  for (const [key, part] of rows.flatMap(({ setUp }) => Object.entries(setUp))) {
    whole[key] ??= part;
    if (whole[key] !== part) {
      throw new Error(`the kept results come from different set-ups:\n${whole[key]}\n${part}`);
    }
  }
  const { js, ...rest } = whole;
  return `${[...Object.values(rest), ...(js ? [js] : [])].join('; ')}.`;
}

/**
 * @param {string} file
 * @param {string} figures
 * @returns {void}
 */
function replaceFigures(file, figures) {
  const url = new URL(file, ROOT);
  const text = readFileSync(url, 'utf8');
  const [start, end] = [text.indexOf(START), text.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`${file} lacks the lines ${START} and ${END}`);
  writeFileSync(url, `${text.slice(0, start)}${START}\n\n${figures}\n\n${text.slice(end)}`);
}
