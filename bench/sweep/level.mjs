/** Times cells at the SIMD level that this process was started with. levels.mjs is the other end. */

import { comeToRest } from '../harness/turn.mjs';
import { loadCells } from './cells.mjs';
import { releaseInputs } from './inputs.mjs';
import { timeCell } from './measure.mjs';

/** @typedef {{ ids: string[], budget: number }} Request */
/** @typedef {{ seconds: number, results: import('./digest.mjs').Digest[], fault: string | undefined }} Reply */

const loading = loadCells(new RegExp(process.argv[2] ?? ''));
let lastSize = 0;

process.on('message', async (/** @type {Request} */ { ids, budget }) => {
  /** @type {Reply[]} */
  const replies = [];
  for (const cell of (await loading).filter(({ id }) => ids.includes(id))) {
    if (cell.size !== lastSize) releaseInputs();
    lastSize = cell.size;
    /** @type {import('./measure.mjs').Outcome} */
    const outcome = { ours: Infinity, numpy: Infinity, torch: Infinity };
    const run = await timeCell(cell, outcome, budget, false);
    const reply = { seconds: outcome.ours, results: run?.results ?? [], fault: outcome.fault };
    replies[ids.indexOf(cell.id)] = reply;
  }
  await comeToRest();
  process.send?.(replies);
});
