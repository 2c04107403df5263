/** NumPy or PyTorch in a Python process of its own, driven over pipes. peer.py is the other end. */

import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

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
 * Requests and replies are lines of JSON. Arrays pass as files of raw bytes.
 *
 * @param {string} python
 * @param {'numpy' | 'torch'} library
 * @returns {Promise<Peer>}
 */
export async function startPeer(python, library) {
  const directory = mkdtempSync(join(tmpdir(), 'stridewise-bench-'));
  process.once('exit', () => rmSync(directory, { recursive: true, force: true }));
  const child = spawn(python, [SCRIPT, library, directory], { stdio: ['pipe', 'pipe', 'inherit'] });
  await new Promise((resolve, reject) => child.once('spawn', resolve).once('error', reject));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  /** @type {() => Promise<any>} */
  const receive = async () => {
    const { done, value } = await lines.next();
    if (done) throw new Error(`the ${library} process ended early (${python})`);
    return JSON.parse(value);
  };
  /** @type {(request: object) => Promise<any>} */
  const ask = (request) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return receive();
  };

  return {
    version: await receive(),
    async load(expression, arrays) {
      const inputs = Object.entries(arrays).map(([name, { dtype, shape, bytes }]) => {
        writeFileSync(join(directory, name), bytes);
        return { name, dtype, shape };
      });
      /** @type {(Omit<RawArray, 'bytes'> & { name: string })[]} */
      const results = await ask({ expression, inputs });
      return results.map((x) => ({ ...x, bytes: readFileSync(join(directory, x.name)) }));
    },
    takeTurn: (turnSeconds, batchSeconds) => ask({ turnSeconds, batchSeconds }),
    stop: () => child.stdin.end(),
  };
}
