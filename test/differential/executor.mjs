// Runs the calls that `link.py` sends, at the SIMD level of this process, and returns the results.
import { readSync, writeSync } from 'node:fs';
import * as nd from 'stridewise';
import { perform } from './perform.mjs';

/** @type {(length: number) => Buffer} */
function read(length) {
  const bytes = Buffer.allocUnsafe(length);
  for (let done = 0; done < length; ) {
    const count = readSync(0, bytes, done, length - done, null);
    if (count === 0) process.exit(0);
    done += count;
  }
  return bytes;
}

/**
 * A frame is two lengths, a JSON text, and the bytes that the text points into.
 * @type {(message: unknown, blobs: Uint8Array[]) => void}
 */
function send(message, blobs) {
  const text = Buffer.from(JSON.stringify(message));
  const frame = Buffer.concat([Buffer.alloc(8), text, ...blobs]);
  frame.writeUInt32LE(text.length, 0);
  frame.writeUInt32LE(frame.length - text.length - 8, 4);
  for (let done = 0; done < frame.length; ) done += writeSync(1, frame, done);
}

/** @type {(owner: object, prefix: string) => string[]} */
function exportsOf(owner, prefix) {
  return Object.entries(owner).flatMap(([key, value]) =>
    value && typeof value === 'object' ? exportsOf(value, `${prefix}${key}.`) : [prefix + key],
  );
}

const draws = Object.getOwnPropertyNames(Object.getPrototypeOf(nd.random.defaultRng(0)));
const names = [
  ...exportsOf({ ...nd, default: 0 }, '').filter((name) => name !== 'default'),
  ...draws.filter((name) => name !== 'constructor').map((name) => `rng.${name}`),
];
send({ ...nd.info(), names }, []);

for (;;) {
  const lengths = read(8);
  const requests = JSON.parse(read(lengths.readUInt32LE(0)).toString());
  const bytes = read(lengths.readUInt32LE(4));
  /** @type {Uint8Array[]} */
  const blobs = [];
  let end = 0;
  /** @type {(blob: Uint8Array) => number} */
  const attach = (blob) => {
    blobs.push(blob);
    end += blob.length;
    return end - blob.length;
  };
  const replies = [];
  for (const request of requests) replies.push(await perform(request, bytes, attach));
  send(replies, blobs);
}
