/** The ways in which an op along an axis can meet its array. */

import { grid, matrix } from './cells.mjs';

/** @typedef {import('./cells.mjs').Job} Job */

/**
 * @typedef {object} LaneOp
 * @property {(x: any, axis: number) => unknown} ours
 * @property {string} [numpy] An expression over `a`, in which AXIS stands for the axis.
 * @property {string} [torch]
 * @property {Partial<import('./inputs.mjs').InputSpec>} [input]
 * @property {number} [tolerance]
 * @property {number[]} [compare]
 */

/** @type {Record<string, [shapeOf: (size: number) => number[], axis: number]>} */
const LANES = {
  list: [(size) => [size], 0],
  rows: [matrix, 1],
  columns: [matrix, 0],
  'rows of 3': [(size) => matrix(size, 3), 1],
  'rows of 21': [(size) => matrix(size, 21), 1],
  '3 columns': [(size) => matrix(size, 3), 0],
  channels: [(size) => [7, 21, Math.ceil(size / 147)], 1],
};

export const EVERY_LANE = Object.keys(LANES);
export const MAIN_LANES = ['list', 'columns', 'rows of 3'];

/**
 * As `grid`, for each of `lanes`, which are keys of `LANES`.
 *
 * @param {string} name
 * @param {LaneOp} op
 * @param {Parameters<typeof grid>[1] & { lanes: string[] }} axes
 * @returns {import('./cells.mjs').Cell[]}
 */
export function laneGrid(name, { ours, numpy, torch, input, ...checks }, { lanes, ...axes }) {
  return Object.entries(LANES)
    .filter(([lane]) => lanes.includes(lane))
    .flatMap(([lane, [shapeOf, axis]]) =>
      grid(`${name}, ${lane}`, axes, ({ size, layout }) => ({
        inputs: { a: { shape: shapeOf(size), layout, ...input } },
        ours: ({ a }) => ours(a, axis),
        numpy: numpy?.replaceAll('AXIS', String(axis)),
        torch: torch?.replaceAll('AXIS', String(axis)),
        ...checks,
      })),
    );
}
