/** The vectors of examples/nearest-server.mjs, which its clients can make again for themselves. */

export const WIDTH = 384;

/**
 * Fills `row` with a pseudo-random vector of length 1 that depends only on `index`.
 *
 * @param {Float32Array} row
 * @param {number} index
 * @returns {void}
 */
function writeRow(row, index) {
  let squares = 0;
  for (let column = 0; column < WIDTH; column++) {
    let hash = Math.imul(index * WIDTH + column + 1, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    const value = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
    row[column] = value;
    squares += value * value;
  }
  const scale = 1 / Math.sqrt(squares);
  for (let column = 0; column < WIDTH; column++) row[column] *= scale;
}

/**
 * The rows from `first` on, end to end.
 *
 * @param {number} first
 * @param {number} count
 * @returns {Float32Array}
 */
export function makeRows(first, count) {
  const rows = new Float32Array(count * WIDTH);
  for (let row = 0; row < count; row++) writeRow(rows.subarray(row * WIDTH), first + row);
  return rows;
}

/**
 * A vector that is no row of the index, since a query that finds itself would flatter the recall.
 *
 * @param {number} serial
 * @returns {Float32Array}
 */
export const makeQuery = (serial) => makeRows(-1 - serial, 1);
