/** The results as Markdown. */

import { columnsOf } from '../harness/columns.mjs';
import { EXTRAS } from '../harness/extras.mjs';
import {
  faultsOf,
  firstCallSpeeds,
  formatSpeed,
  geometricMean,
  jsSpeedOf,
  speedOf,
  summarise,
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
  if (speeds.length === 0) return ['', ''];
  return [geometricMean(speeds), Math.min(...speeds)].map(formatSpeed);
}

/**
 * @param {MeasuredGroup} group
 * @returns {string[][]} The group's row, and one for its first calls if they were timed.
 */
function headlineRows({ title, peers, peerNames, rows }) {
  const timings = rows.map((row) => row.timings);
  const against = peers.map((key) => peerNames[key]).join(', ');
  const jsSpeeds = timings.flatMap((each) => jsSpeedOf(each) ?? []);
  const warm = [title, against, ...meanAndWorst(timings.map(speedOf)), ...meanAndWorst(jsSpeeds)];
  const first = firstCallSpeeds(timings);
  if (first.length === 0) return [warm];
  return [warm, ['… on the first call in a new process', against, ...meanAndWorst(first), '', '']];
}

/**
 * @param {MeasuredGroup[]} groups
 * @returns {string}
 */
export function headlineTable(groups) {
  return table(
    ['Work', 'Against'],
    ['Speed', 'Worst', 'Against JavaScript', 'Worst'],
    groups.flatMap(headlineRows),
  );
}

/**
 * @param {MeasuredGroup} group
 * @returns {string[]} Paragraphs.
 */
function section(group) {
  const { name, title, goal, rows } = group;
  const timings = rows.map((row) => row.timings);
  const withJs = timings.some(({ js }) => js);
  const columns = columnsOf(group, withJs);
  const headings = columns.map((column) => column.title);
  const cells = rows.map((row) => [
    row.name,
    `\`${row.inputs}\``,
    ...columns.map(({ cell }) => cell(row.timings)),
  ]);
  const faults = rows.flatMap((row) => faultsOf(row.name, row.timings));
  return [
    `### ${title} (\`${name}\`)`,
    table(['Workload', 'Inputs'], headings, cells),
    withoutGoals(summarise(timings, goal)),
    ...(faults.length > 0 ? [faults.map((fault) => `- ${fault}`).join('\n')] : []),
  ];
}

/**
 * @param {MeasuredGroup[]} groups
 * @param {Record<string, string>} extras
 * @param {string} setUp
 * @param {number} rounds
 * @returns {string}
 */
export function fullResults(groups, extras, setUp, rounds) {
  return [
    `${setUp} ${rounds} rounds.`,
    ...groups.flatMap(section),
    ...EXTRAS.flatMap(({ name, title }) => [
      `### ${title} (\`${name}\`)`,
      withoutGoals(extras[name]),
    ]),
  ].join('\n\n');
}
