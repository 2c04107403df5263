/** The latest result of each workload, kept so that a run can be taken in parts and published. */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const FILE = new URL('../.results.json', import.meta.url);

/**
 * @typedef {object} Row
 * @property {string} inputs
 * @property {Record<string, string>} setUp The machine, and the version of each peer that was running.
 * @property {number} rounds
 * @property {string} date
 * @property {import('./measure.mjs').Timings} timings
 */

/**
 * @typedef {object} Results
 * @property {Record<string, Record<string, Row>>} groups By group, then by workload.
 * @property {Record<string, string>} extras The sentence that each gave.
 */

/** @returns {Results} */
export function readResults() {
  return existsSync(FILE) ? JSON.parse(readFileSync(FILE, 'utf8')) : { groups: {}, extras: {} };
}

/** @type {(results: Results) => void} */
const write = (results) => writeFileSync(FILE, JSON.stringify(results, null, 2));

/**
 * @param {string} group
 * @param {string} workload
 * @param {Omit<Row, 'date'>} row
 * @returns {void}
 */
export function keepRow(group, workload, row) {
  const results = readResults();
  const date = new Date().toISOString();
  results.groups[group] = { ...results.groups[group], [workload]: { ...row, date } };
  write(results);
}

/**
 * @param {string} name
 * @param {string} sentence
 * @returns {void}
 */
export function keepExtra(name, sentence) {
  const results = readResults();
  results.extras[name] = sentence;
  write(results);
}
