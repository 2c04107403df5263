/** Times expressions in one JavaScript library, at the request of harness/js-peers.mjs. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { comeToRest } from '../harness/turn.mjs';

/** @typedef {import('../harness/inputs.mjs').RawArray} RawArray */
/** @typedef {{ shape: number[], dtype: string, data: ArrayBufferView }} Result */

/**
 * @typedef {object} Loaded
 * @property {() => Promise<Result[]>} results Refuses a view, which is less work than we did.
 * @property {(count: number) => unknown} runBatch Computes and frees that many results.
 * @property {() => void} release
 */

/**
 * What each library's file exports.
 *
 * @typedef {object} Adapter
 * @property {string} version
 * @property {Record<string, unknown>} names What an expression may use, besides its inputs.
 * @property {(evaluate: (...inputs: any[]) => any, inputs: RawArray[]) => Loaded} load
 */

const [library, directory = ''] = process.argv.slice(2);
/** @type {Adapter} */
const adapter = (await import(`./${library}.mjs`)).default;
/** @type {Loaded} */
let loaded;

/** @typedef {import('../harness/channel.mjs').ArrayFile} ArrayFile */

/** @type {Record<string, (request: any) => unknown>} */
const handlers = {
  /** @param {{ expression: string, inputs: ArrayFile[] }} request */
  load({ expression, inputs }) {
    const source = `return (${inputs.map(({ name }) => name)}) => ${expression}`;
    const { names } = adapter;
    loaded = adapter.load(
      new Function(...Object.keys(names), source)(...Object.values(names)),
      inputs.map((x) => ({ ...x, bytes: readFileSync(join(directory, x.name)) })),
    );
  },

  async results() {
    return (await loaded.results()).map(({ shape, dtype, data }, i) => {
      const name = `result-${i}`;
      writeFileSync(join(directory, name), /** @type {Uint8Array} */ (data));
      return { name, dtype, shape };
    });
  },

  /**
   * Unlike `takeSamples`, this awaits each batch, and spends no call on warming up when one call
   * fills the turn.
   *
   * @param {{ turnSeconds: number, batchSeconds: number }} request
   */
  async turn({ turnSeconds, batchSeconds }) {
    const samples = [];
    for (let count = 1, spent = 0; spent < turnSeconds; ) {
      const start = performance.now();
      await loaded.runBatch(count);
      const seconds = (performance.now() - start) / 1000;
      if (seconds < batchSeconds) {
        count *= 2;
      } else {
        samples.push(seconds / count);
        spent += seconds;
      }
    }
    await comeToRest();
    return samples.length > 1 ? samples.slice(1) : samples;
  },

  release: () => loaded.release(),
};

/** @type {(value: unknown) => void} */
const reply = (value) => console.log(JSON.stringify(value ?? null));

reply(adapter.version);
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  try {
    reply(await handlers[request.verb](request));
  } catch (error) {
    reply({ error: /** @type {Error} */ (error).message });
  }
}
// A library's workers would keep the process alive.
process.exit();
