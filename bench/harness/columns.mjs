/** The columns of a group's table, in the terminal and in the docs. */

import { formatOutcome, formatSpeed, formatTime, speedOf } from './figures.mjs';
import { JS_LIBRARIES } from './libraries.mjs';

/** @typedef {{ title: string, cell: (timings: import('./measure.mjs').Timings) => string }} Column */

/** @type {Column} */
const OURS = { title: 'stridewise', cell: ({ ours }) => formatTime(ours) };
/** @type {Column} */
const COPY = { title: 'Copy', cell: ({ copy }) => formatTime(copy) };
/** @type {Column} */
const SPEED = { title: 'Speed', cell: (timings) => formatSpeed(speedOf(timings)) };

/** @type {Column[]} */
const FIRST_CALLS = [
  { title: 'First call', cell: ({ first }) => formatTime(first?.ours) },
  { title: "NumPy's first", cell: ({ first }) => formatTime(first?.numpy) },
  { title: 'First speed', cell: ({ first }) => (first ? formatSpeed(speedOf(first)) : '') },
];

/** @type {Column[]} */
const JS_PEERS = JS_LIBRARIES.map(({ key, title }) => ({
  title,
  cell: ({ js }) => formatOutcome(js?.[key]),
}));

/**
 * @param {Omit<import('./groups.mjs').LoadedGroup, 'workloads'>} group
 * @param {boolean} withJs
 * @returns {Column[]}
 */
export function columnsOf({ peers, peerNames, wholePrograms }, withJs) {
  /** @type {Column[]} */
  const python = peers.map((key) => ({
    title: peerNames[key],
    cell: (timings) => formatTime(timings[key]),
  }));
  const figures = wholePrograms ? [SPEED, ...FIRST_CALLS] : [COPY, SPEED];
  return [OURS, ...python, ...figures, ...(withJs ? JS_PEERS : [])];
}
