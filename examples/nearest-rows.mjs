/** The rows that examples/nearest-server.mjs searches, which its clients can make for themselves. */

export const WIDTH = 384;

/**
 * Fills `row` with a pseudo-random vector of length 1 that depends only on `index`.
 *
 * @param {Float32Array} row
 * @param {number} index
 * @returns {void}
 */
export function writeRow(row, index) {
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
