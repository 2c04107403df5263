// From a seed to PCG64's first state, by the hashing of NumPy's SeedSequence.

import { fail, show } from '../core/errors.js';
import { toList, toWhole } from '../ops/support/arguments.js';

const POOL_WORDS = 4;
const PCG_MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/** The 32-bit words of one integer, lowest first. */
function wordsOf(value: unknown, what: string): number[] {
  const whole = toWhole(value, what);
  if (whole < 0) fail('ERR_ND_VALUE', `${what} must not be negative, got ${whole}`);
  if (typeof whole === 'number' && !Number.isSafeInteger(whole)) {
    fail('ERR_ND_VALUE', `${what} ${show(whole)} may have lost digits; give it as a bigint`);
  }
  const digits = whole.toString(16);
  const words: number[] = [];
  for (let end = digits.length; end > 0; end -= 8) {
    words.push(Number.parseInt(digits.slice(Math.max(end - 8, 0), end), 16));
  }
  return words;
}

function entropyOf(seed: unknown): number[] {
  if (seed !== undefined && seed !== null) return toList(seed, 'seed', wordsOf).flat();
  // Loaded only here, since it would slow every import of the library.
  const { randomFillSync }: typeof import('node:crypto') = require('node:crypto');
  return [...randomFillSync(new Uint32Array(POOL_WORDS))];
}

const foldHalves = (word: number): number => (word ^ (word >>> 16)) >>> 0;

/** A hash whose key moves on with each word. */
function hasher(firstKey: number, multiplier: number): (word: number) => number {
  let key = firstKey;
  return (word) => {
    const keyed = word ^ key;
    key = Math.imul(key, multiplier);
    return foldHalves(Math.imul(keyed, key));
  };
}

function poolOf(entropy: readonly number[]): number[] {
  const hash = hasher(0x43b0d7e5, 0x931e8875);
  const pool = Array.from({ length: POOL_WORDS }, (_, index) => hash(entropy[index] ?? 0));
  const stir = (word: number, except?: number): void => {
    for (let index = 0; index < POOL_WORDS; index++) {
      if (index === except) continue;
      pool[index] = foldHalves(
        Math.imul(0xca01f9dd, pool[index]) - Math.imul(0x4973f715, hash(word)),
      );
    }
  };
  for (let index = 0; index < POOL_WORDS; index++) stir(pool[index], index);
  for (const word of entropy.slice(POOL_WORDS)) stir(word);
  return pool;
}

/** The words that native/kernels/random/stream.h reads: state, increment, and no spare half. */
export function firstState(seed: unknown): BigUint64Array<ArrayBuffer> {
  const pool = poolOf(entropyOf(seed));
  const hash = hasher(0x8b51f9dd, 0x58f38ded);
  const next128 = (): bigint => {
    const [a, b, c, d] = pool.map((word) => BigInt(hash(word)));
    return (b << 96n) | (a << 64n) | (d << 32n) | c;
  };
  const start = next128();
  const increment = (next128() << 1n) | 1n;
  const state = (increment + start) * PCG_MULTIPLIER + increment;
  return BigUint64Array.of(state, state >> 64n, increment, increment >> 64n, 0n, 0n);
}
