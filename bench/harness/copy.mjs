/**
 * The limit that memory sets: this thread and a worker each copy half of the bytes.
 * Each has buffers of its own, since V8 copies shared memory a word at a time.
 */

import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { comeToRest, takeSamples } from './turn.mjs';

/** @typedef {{ load: (bytes: number) => import('./measure.mjs').TakeTurn, stop: () => void }} Copier */

/** The control word is one of these, or else the number of copies that the worker is to make. */
const DONE = 0;
const END_OF_TURN = -1;

/** @returns {Copier} */
export function startCopier() {
  const control = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL(import.meta.url), { workerData: control });
  return {
    load(bytes) {
      const half = Math.ceil(bytes / 2);
      const copy = makeCopy(half);
      return async (turnSeconds, batchSeconds) => {
        Atomics.store(control, 0, DONE);
        worker.postMessage(half);
        /** @type {(count: number) => void} */
        const runBatch = (count) => {
          Atomics.store(control, 0, count);
          copy(count);
          while (Atomics.load(control, 0) !== DONE);
        };
        const samples = takeSamples(runBatch, turnSeconds, batchSeconds);
        Atomics.store(control, 0, END_OF_TURN);
        await new Promise((resolve) => worker.once('message', resolve));
        await comeToRest();
        return samples;
      };
    },
    stop: () => void worker.terminate(),
  };
}

/**
 * @param {number} bytes
 * @returns {(count: number) => void}
 */
function makeCopy(bytes) {
  const source = new Uint8Array(bytes).fill(1);
  const target = new Uint8Array(bytes).fill(2);
  return (count) => {
    for (let i = 0; i < count; i++) target.set(source);
  };
}

/**
 * The worker spins for the length of a turn, so that no sample includes waking it.
 *
 * @param {Int32Array} control
 * @returns {void}
 */
function serve(control) {
  let loaded = { bytes: 0, copy: makeCopy(0) };
  parentPort?.on('message', (/** @type {number} */ bytes) => {
    if (bytes !== loaded.bytes) loaded = { bytes, copy: makeCopy(bytes) };
    for (let count = DONE; count !== END_OF_TURN; count = Atomics.load(control, 0)) {
      if (count === DONE) continue;
      loaded.copy(count);
      Atomics.store(control, 0, DONE);
    }
    parentPort?.postMessage(null);
  });
}

if (!isMainThread) serve(workerData);
