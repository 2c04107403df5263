/** NumPy or PyTorch, in a process of its own. */

import { fileURLToPath } from 'node:url';
import { openChannel } from './channel.mjs';

/** @typedef {import('./inputs.mjs').RawArray} RawArray */

/**
 * @typedef {object} Peer
 * @property {string} version
 * @property {(expression: string, inputs: Record<string, RawArray>) => Promise<RawArray[]>} load
 *   Sets the workload that later turns time, and gives its results.
 * @property {import('./measure.mjs').TakeTurn} takeTurn
 * @property {() => void} stop
 */

const SCRIPT = fileURLToPath(new URL('peer.py', import.meta.url));

/**
 * @param {string} python
 * @param {'numpy' | 'torch'} library
 * @returns {Promise<Peer>}
 */
export async function startPeer(python, library) {
  const { version, ask, write, read, stop } = await openChannel(python, SCRIPT, library);
  return {
    version,
    load: async (expression, arrays) => read(await ask({ expression, inputs: write(arrays) })),
    takeTurn: (turnSeconds, batchSeconds) => ask({ turnSeconds, batchSeconds }),
    stop,
  };
}
