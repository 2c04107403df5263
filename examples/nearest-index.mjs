/** An int8 index that takes new rows while it is searched. Start reading at nearest-server.mjs. */

import * as nd from 'stridewise';
import { WIDTH } from './nearest-rows.mjs';

const NEAREST = 10;

/**
 * @typedef {object} Answer
 * @property {number[]} indices The nearest rows, best first.
 * @property {number[]} values Their dot products with the query: cosines, for vectors of length 1.
 * @property {number} searched How many rows the index had when the search began.
 */

export class Index {
  count = 0;
  #rows;
  #scales;
  #eager;

  /**
   * @param {number} capacity The most rows that it can hold.
   * @param {{ eager?: boolean }} [options] `eager` searches on the main thread, for comparison.
   */
  constructor(capacity, { eager = false } = {}) {
    this.capacity = capacity;
    this.#eager = eager;
    this.#rows = nd.zeros([capacity, WIDTH], { dtype: 'int8' });
    this.#scales = nd.zeros([capacity], { dtype: 'float32' });
    // A page of zeros takes no memory until it is written. Pay now, and not as rows arrive.
    this.#rows.fill(0);
    this.#scales.fill(0);
  }

  /**
   * Writes only after the rows that pending searches read, so the index is never copied.
   *
   * @param {Float32Array} vectors Rows, end to end.
   * @returns {boolean} False, with nothing added, if they do not all fit.
   */
  add(vectors) {
    const added = vectors.length / WIDTH;
    if (this.count + added > this.capacity) return false;
    nd.scope(() => {
      const floats = nd.asarray(vectors, { shape: [added, WIDTH] });
      // The floor keeps a row of zeros from having a scale of 0.
      const scale = floats.abs().max(1).divide(127).maximum(1e-30);
      const place = nd.slice(this.count, this.count + added);
      this.#rows.set(place, nd.quantize(floats, { scale, axis: 0, dtype: 'int8' }));
      this.#scales.set(place, scale);
    });
    this.count += added;
    return true;
  }

  /**
   * @param {Float32Array[]} queries
   * @returns {Promise<Answer[]>} One for each query.
   */
  async search(queries) {
    const searched = this.count;
    const filled = nd.slice(0, searched);
    const find = () =>
      nd.nearest(nd.stack(queries), this.#rows.get(filled), Math.min(NEAREST, searched), {
        scale: this.#scales.get(filled),
      });
    const best = this.#eager ? nd.scope(find) : await nd.offload(find);
    const values = /** @type {number[][]} */ (best.values.toArray());
    const indices = /** @type {bigint[][]} */ (best.indices.toArray());
    best.values.dispose();
    best.indices.dispose();
    return values.map((_, query) => ({
      indices: indices[query].map(Number),
      values: values[query],
      searched,
    }));
  }
}
