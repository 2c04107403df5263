// A generator's state as plain data. What one release saves, every later one must load.

import { fail, show } from '../core/errors.js';
import { isPlainObject, readingUserValues } from '../memory/scope.js';
import type { Stream } from '../primitives/random/stream.js';
import { drawOp } from './draw-op.js';

/** All that decides a generator's draws and children. It survives JSON and `structuredClone`. */
export interface GeneratorState {
  /** The algorithm. */
  bitGenerator: 'PCG64';
  /** The 128-bit state, in decimal. */
  state: string;
  /** The odd 128-bit increment, in decimal. */
  inc: string;
  /** The 32 bits that are left of a 64-bit draw, or `null` if none are. */
  spare: number | null;
  /** The seed, as 32-bit words, lowest first. */
  entropy: number[];
  /** The generator's number among its siblings, after those of its ancestors. */
  spawnKey: number[];
  /** How many children `spawn` has made. */
  childrenSpawned: number;
}

export const MAX_WORD = 2 ** 32 - 1;

/** The words that native/kernels/random/stream.h reads. Each keeps the lowest 64 bits. */
export function packWords(
  state: bigint,
  increment: bigint,
  spare: number | null,
): BigUint64Array<ArrayBuffer> {
  const half = [BigInt(spare !== null), BigInt(spare ?? 0)];
  return BigUint64Array.of(state, state >> 64n, increment, increment >> 64n, ...half);
}

export const saveState = drawOp(
  'state',
  0,
  ({ words, lineage }): GeneratorState => ({
    bitGenerator: 'PCG64',
    state: String((words[1] << 64n) | words[0]),
    inc: String((words[3] << 64n) | words[2]),
    spare: words[4] === 0n ? null : Number(words[5]),
    entropy: [...lineage.entropy],
    spawnKey: [...lineage.spawnKey],
    childrenSpawned: lineage.childrenSpawned,
  }),
);

function toWide(value: unknown, what: string): bigint {
  if (typeof value !== 'string' || !/^\d{1,39}$/.test(value)) {
    fail('ERR_ND_ARGUMENT', `${what} must be a string of 1 to 39 digits, got ${show(value)}`);
  }
  if (BigInt(value) >= 2n ** 128n) fail('ERR_ND_VALUE', `${what} ${value} has more than 128 bits`);
  return BigInt(value);
}

function toWord(value: unknown, what: string): number {
  if (typeof value === 'number' && value === value >>> 0) return value >>> 0;
  const code = Number.isInteger(value) ? 'ERR_ND_VALUE' : 'ERR_ND_ARGUMENT';
  return fail(code, `${what} must be an integer from 0 to 2^32 - 1, got ${show(value)}`);
}

function toWords(value: unknown, what: string): number[] {
  if (!Array.isArray(value)) fail('ERR_ND_ARGUMENT', `${what} must be a list, got ${show(value)}`);
  const words: number[] = [];
  for (let at = 0, { length } = value; at < length; at++) {
    words.push(toWord(value[at], `${what}[${at}]`));
  }
  return words;
}

function readState(saved: unknown): Pick<Stream, 'words' | 'lineage'> {
  if (!isPlainObject(saved)) {
    fail('ERR_ND_ARGUMENT', `expected the state of a generator, got ${show(saved)}`);
  }
  const { bitGenerator, state, inc, spare, entropy, spawnKey, childrenSpawned, ...rest } = saved;
  if (bitGenerator !== 'PCG64') {
    fail('ERR_ND_ARGUMENT', `bitGenerator must be 'PCG64', got ${show(bitGenerator)}`);
  }
  const [unknown] = Object.keys(rest);
  if (unknown !== undefined) fail('ERR_ND_ARGUMENT', `unknown field ${show(unknown)}`);
  const increment = toWide(inc, 'inc');
  if (increment % 2n === 0n) fail('ERR_ND_VALUE', `inc must be odd, got ${increment}`);
  const half = spare === null ? null : toWord(spare, 'spare');
  return {
    words: packWords(toWide(state, 'state'), increment, half),
    lineage: {
      entropy: toWords(entropy, 'entropy'),
      spawnKey: toWords(spawnKey, 'spawnKey'),
      childrenSpawned: toWord(childrenSpawned, 'childrenSpawned'),
    },
  };
}

export const restoreState = drawOp('state', 1, (stream, [saved]): void => {
  const { words, lineage } = readingUserValues(readState, saved);
  stream.words.set(words);
  stream.lineage = lineage;
});
