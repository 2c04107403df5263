/** What a file in bench/sweep/families exports (a list of cells), and the discovery of those files. */

import { readdirSync } from 'node:fs';

/** @typedef {import('stridewise').DType} DType */

/**
 * One computation, written for each side. A peer that has no expression, or that lacks the dtype
 * or the strides, is left out.
 *
 * @typedef {object} Job
 * @property {Record<string, import('./inputs.mjs').InputSpec>} inputs
 * @property {(inputs: Record<string, any>, fromSetup: any) => unknown} ours
 * @property {boolean} [isAsync] Whether `ours` returns a promise.
 * @property {string | undefined} [numpy] A Python expression over the inputs, `np` and `scipy`.
 * @property {string | undefined} [torch] A Python expression over the inputs and `torch`.
 * @property {(inputs: Record<string, any>) => unknown} [setup] Runs once, untimed.
 * @property {string} [numpySetup] Python statements that run once, untimed.
 * @property {string} [torchSetup]
 * @property {number} [tolerance] Relative to the largest value. Default: by the result's dtype.
 *   `Infinity` compares only the shapes.
 * @property {number[]} [compare] Which of several results must agree. Default: all.
 * @property {number} [work] What the time should be proportional to. Default: the size.
 */

/** @typedef {{ op: string, dtype: DType, layout: string, size: number }} Point */
/** @typedef {Point & Job} Cell */
/** @typedef {Cell & { family: string, id: string }} LoadedCell */

/**
 * A cell for each combination. `describe` may return nothing to leave one out.
 *
 * @param {string} op
 * @param {{ dtypes?: DType[], layouts?: string[], sizes: number[] }} axes
 * @param {(point: Point) => Job | undefined} describe
 * @returns {Cell[]}
 */
export function grid(op, { dtypes = ['float32'], layouts = ['C'], sizes }, describe) {
  return dtypes.flatMap((dtype) =>
    layouts.flatMap((layout) =>
      sizes.flatMap((size) => {
        const point = { op, dtype, layout, size };
        const job = describe(point);
        return job ? [{ ...point, ...job }] : [];
      }),
    ),
  );
}

/**
 * A shape of about `size` elements: nearly square with odd rows, unless `columns` is given.
 *
 * @param {number} size
 * @param {number} [columns]
 * @returns {[number, number]}
 */
export function matrix(size, columns = Math.floor(Math.sqrt(size)) | 1) {
  return [Math.max(1, Math.round(size / columns)), columns];
}

/** @type {(size: number) => string} */
export const formatSize = (size) =>
  size >= 1000 && size % 100 === 0 ? size.toExponential().replace('+', '') : String(size);

const DIRECTORY = new URL('families/', import.meta.url);

/**
 * Of cells with the same op, dtype, layout and size, the last stands, so grids may overlap.
 *
 * @param {RegExp} families
 * @returns {Promise<LoadedCell[]>}
 */
export async function loadCells(families) {
  /** @type {Map<string, LoadedCell>} */
  const cells = new Map();
  for (const file of readdirSync(DIRECTORY).sort()) {
    const family = file.replace(/\.mjs$/, '');
    if (!families.test(family)) continue;
    for (const cell of (await import(new URL(file, DIRECTORY).href)).default) {
      const id = [family, cell.op, cell.dtype, cell.layout, formatSize(cell.size)].join(' | ');
      cells.set(id, { ...cell, family, id });
    }
  }
  return [...cells.values()];
}
