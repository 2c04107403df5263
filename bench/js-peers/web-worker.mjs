/** As much of a browser's `Worker` as jax-js uses. Without that global it runs on one thread. */

import { resolveObjectURL } from 'node:buffer';
import { Worker } from 'node:worker_threads';

const PRELUDE = `
  const { parentPort } = require('node:worker_threads');
  const self = {};
  const postMessage = (data) => parentPort.postMessage(data);
  parentPort.on('message', (data) => self.onmessage({ data }));
`;

export class WebWorker {
  /** @type {((event: { data: unknown }) => void) | undefined} */
  onmessage;
  #started;

  /** @param {string} url Of a blob that holds the worker's source. */
  constructor(url) {
    const blob = /** @type {import('node:buffer').Blob} */ (resolveObjectURL(url));
    this.#started = blob
      .text()
      .then((source) =>
        new Worker(PRELUDE + source, { eval: true }).on('message', (data) =>
          this.onmessage?.({ data }),
        ),
      );
  }

  /** @param {unknown} data */
  postMessage(data) {
    this.#started.then((worker) => worker.postMessage(data));
  }
}
