/**
 * Reads Fashion-MNIST: 70,000 labelled pictures of clothes, by Han Xiao, Kashif Rasul and Roland
 * Vollgraf of Zalando Research (MIT licence, https://github.com/zalandoresearch/fashion-mnist).
 */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import * as nd from 'stridewise';

/** @typedef {nd.NDArray<'uint8'>} Bytes */
/** @typedef {{ images: Bytes, labels: Bytes }} Examples Of shapes [n, 28, 28] and [n]. */

/**
 * An IDX file has its rank in the fourth byte, then the size of each axis, then the elements.
 * @param {string} path
 * @returns {Bytes}
 */
function readIdx(path) {
  const bytes = gunzipSync(readFileSync(path));
  const shape = Array.from({ length: bytes[3] }, (_, axis) => bytes.readUInt32BE(4 + 4 * axis));
  return nd.asarray(bytes.subarray(4 + 4 * shape.length)).reshape(shape);
}

/**
 * @param {string} folder
 * @param {'train' | 't10k'} part The 60,000 examples to learn from, or the 10,000 to test on.
 * @returns {Examples}
 */
export function readExamples(folder, part) {
  return {
    images: readIdx(join(folder, `${part}-images-idx3-ubyte.gz`)),
    labels: readIdx(join(folder, `${part}-labels-idx1-ubyte.gz`)),
  };
}
