/** A Python library, in a process of its own. */

import { fileURLToPath } from 'node:url';
import { openChannel } from './channel.mjs';
import { findPython } from './python.mjs';

/** @typedef {import('./inputs.mjs').RawArray} RawArray */
/** @typedef {import('./groups.mjs').Workload} Workload */
/** @typedef {import('./libraries.mjs').PythonLibrary} PythonLibrary */

/**
 * @typedef {object} Peer
 * @property {string} version
 * @property {(workload: Workload, inputs: Record<string, RawArray>) => Promise<RawArray[]>} load
 *   Sets the workload that later turns time, and gives its results.
 * @property {import('./measure.mjs').TakeTurn} takeTurn
 * @property {() => void} stop
 */

const SCRIPT = fileURLToPath(new URL('peer.py', import.meta.url));

/** @type {(library: PythonLibrary, workload: Workload) => object} */
function describeWork(library, workload) {
  const { name, [library]: source, pythonSetup, pythonFile, constants, isView, writes } = workload;
  if (source === undefined) throw new Error(`${name}: it has no expression for ${library}`);
  return { source, setup: pythonSetup?.[library], pythonFile, constants, isView, writes };
}

/**
 * @param {PythonLibrary} library
 * @returns {Promise<Peer>}
 */
export async function startPeer(library) {
  const { version, ask, write, read, stop } = await openChannel(findPython(), SCRIPT, library);
  return {
    version,
    load: async (workload, arrays) =>
      read(await ask({ verb: 'load', ...describeWork(library, workload), inputs: write(arrays) })),
    takeTurn: (turnSeconds, batchSeconds) => ask({ verb: 'turn', turnSeconds, batchSeconds }),
    stop,
  };
}

/**
 * @param {PythonLibrary} library
 * @param {Workload} workload
 * @param {Record<string, RawArray>} arrays
 * @returns {Promise<number>} Seconds, in a process that has made no other call.
 */
export async function timeFirstPeerCall(library, workload, arrays) {
  const { ask, write, stop } = await openChannel(findPython(), SCRIPT, library);
  try {
    return await ask({ verb: 'first', ...describeWork(library, workload), inputs: write(arrays) });
  } finally {
    stop();
  }
}
