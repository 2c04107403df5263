/** The results as Markdown. */

import { EXTRAS } from '../harness/extras.mjs';
import {
  COLUMNS,
  cellsOf,
  describeGoal,
  faultsOf,
  formatSpeed,
  geometricMean,
  jsSpeedOf,
  speedOf,
} from '../harness/figures.mjs';

/** @typedef {import('./index.mjs').MeasuredGroup} MeasuredGroup */

/**
 * @param {string[]} texts The headings of the columns that are aligned left.
 * @param {string[]} numbers The other headings.
 * @param {string[][]} rows
 * @returns {string}
 */
function table(texts, numbers, rows) {
  const rule = [...texts.map(() => '---'), ...numbers.map(() => '--:')];
  return [[...texts, ...numbers], rule, ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

/**
 * The terminal shows each figure with its goal in brackets. The manual states only the figure.
 *
 * @param {string} sentence
 * @returns {string}
 */
const withoutGoals = (sentence) => sentence.replace(/ \(goal [^)]*\)/g, '');

/**
 * @param {number[]} speeds
 * @returns {string[]}
 */
function meanAndWorst(speeds) {
  if (speeds.length === 0) return ['n/a', 'n/a'];
  return [geometricMean(speeds), Math.min(...speeds)].map(formatSpeed);
}

/**
 * @param {MeasuredGroup[]} groups
 * @returns {string}
 */
export function headlineTable(groups) {
  return table(
    ['Work'],
    ['Against NumPy and PyTorch', 'Worst', 'Against JavaScript', 'Worst'],
    groups.map(({ title, rows }) => [
      title,
      ...meanAndWorst(rows.map(({ timings }) => speedOf(timings))),
      ...meanAndWorst(rows.flatMap(({ timings }) => jsSpeedOf(timings) ?? [])),
    ]),
  );
}

/**
 * @param {MeasuredGroup} group
 * @returns {string[]} Paragraphs.
 */
function section({ name, title, goal, rows }) {
  const speeds = rows.map(({ timings }) => speedOf(timings));
  const cells = rows.map((row) => [row.name, `\`${row.inputs}\``, ...cellsOf(row.timings)]);
  const faults = rows.flatMap((row) => faultsOf(row.name, row.timings));
  return [
    `### ${title} (\`${name}\`)`,
    table(['Workload', 'Inputs'], COLUMNS, cells),
    withoutGoals(describeGoal(speeds, goal)),
    ...(faults.length > 0 ? [faults.map((fault) => `- ${fault}`).join('\n')] : []),
  ];
}

/**
 * @param {MeasuredGroup[]} groups
 * @param {Record<string, string>} extras
 * @param {string} machine
 * @param {number} rounds
 * @returns {string}
 */
export function fullResults(groups, extras, machine, rounds) {
  return [
    `${machine} ${rounds} rounds.`,
    ...groups.flatMap(section),
    ...EXTRAS.flatMap(({ name, title }) => [
      `### ${title} (\`${name}\`)`,
      withoutGoals(extras[name]),
    ]),
  ].join('\n\n');
}
