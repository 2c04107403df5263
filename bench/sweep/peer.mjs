/** NumPy and PyTorch in one Python process, driven by lines of JSON. peer.py is the other end. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { findPython } from '../harness/python.mjs';

/**
 * @typedef {object} PeerJob
 * @property {string} expression
 * @property {string | undefined} setup
 * @property {Record<string, import('./inputs.mjs').PeerInput>} inputs
 * @property {number} hopeless Seconds; a first call that takes longer is not repeated.
 */

/** @typedef {{ seconds?: number, results?: import('./digest.mjs').Digest[], error?: string } | null} Reply */

/**
 * @typedef {object} Peers
 * @property {string} versions
 * @property {(library: 'numpy' | 'torch', jobs: (PeerJob | null)[], budget: number) => Promise<Reply[]>} time
 * @property {() => void} releaseInputs
 * @property {() => void} stop
 */

const SCRIPT = fileURLToPath(new URL('peer.py', import.meta.url));

/** @type {(key: string, value: any) => unknown} */
const decodeSamples = (key, value) =>
  key === 'sample'
    ? [...new Float64Array(Uint8Array.from(Buffer.from(value, 'base64')).buffer)]
    : value;

/** @returns {Promise<Peers>} */
export async function startPeers() {
  const child = spawn(findPython(), [SCRIPT], { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child, 'spawn');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  /** @type {(request: object) => void} */
  const send = (request) => void child.stdin.write(`${JSON.stringify(request)}\n`);
  /** @type {() => Promise<any>} */
  const receive = async () => {
    const { done, value } = await lines.next();
    if (done) throw new Error('the Python process ended early');
    return JSON.parse(value, decodeSamples);
  };
  return {
    versions: await receive(),
    time(library, jobs, budget) {
      send({ library, jobs, budget });
      return receive();
    },
    releaseInputs: () => send({ release: true }),
    stop: () => void child.kill(),
  };
}
