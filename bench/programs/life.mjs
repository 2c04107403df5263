/** Conway's Game of Life, on a board with a dead border. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ start, iterations }, step) {
  /** @type {nd.NDArray} */
  let board = start.astype('uint8');
  for (let i = 0; i < iterations; i++) {
    board = step(() => {
      const padded = nd.pad(board, 1);
      const rows = padded.get(':-2').add(padded.get('1:-1')).add(padded.get('2:'));
      const count = rows
        .get(':, :-2')
        .add(rows.get(':, 1:-1'))
        .add(rows.get(':, 2:'))
        .subtract(board);
      return count
        .equal(3)
        .logicalOr(board.equal(1).logicalAnd(count.equal(2)))
        .astype('uint8');
    });
  }
  return board;
}
