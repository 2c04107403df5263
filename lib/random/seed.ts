// From a seed to a stream and its children, by the hashing of NumPy's SeedSequence.

import { fail, show } from '../core/errors.js';
import { toCount, toList, toWhole } from '../ops/support/arguments.js';
import { Stream } from '../primitives/random/stream.js';
import { drawOp } from './draw-op.js';
import { MAX_WORD, packWords } from './state.js';

const POOL_WORDS = 4;
const PCG_MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/** These keep a mistaken count from filling the JavaScript heap. Each child copies the key. */
const MAX_CHILDREN = 2 ** 18;
const MAX_KEY_WORDS = 2 ** 24;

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

/** Some words, and the key of a hash, which moves on with each word that it takes. */
interface Pool {
  readonly words: number[];
  key: number;
}

function hash(pool: Pick<Pool, 'key'>, word: number, multiplier = 0x931e8875): number {
  const keyed = word ^ pool.key;
  pool.key = Math.imul(pool.key, multiplier);
  return foldHalves(Math.imul(keyed, pool.key));
}

function stir(pool: Pool, word: number, except?: number): Pool {
  const { words } = pool;
  for (let index = 0; index < POOL_WORDS; index++) {
    if (index === except) continue;
    words[index] = foldHalves(
      Math.imul(0xca01f9dd, words[index]) - Math.imul(0x4973f715, hash(pool, word)),
    );
  }
  return pool;
}

function poolOf(entropy: readonly number[], spawnKey: readonly number[]): Pool {
  const pool: Pool = { words: [], key: 0x43b0d7e5 };
  for (let index = 0; index < POOL_WORDS; index++) pool.words.push(hash(pool, entropy[index] ?? 0));
  for (let index = 0; index < POOL_WORDS; index++) stir(pool, pool.words[index], index);
  for (const word of entropy.slice(POOL_WORDS).concat(spawnKey)) stir(pool, word);
  return pool;
}

function streamFrom(pool: Pool, entropy: readonly number[], spawnKey: readonly number[]): Stream {
  const output = { key: 0x8b51f9dd };
  const next128 = (): bigint => {
    const [a, b, c, d] = pool.words.map((word) => BigInt(hash(output, word, 0x58f38ded)));
    return (b << 96n) | (a << 64n) | (d << 32n) | c;
  };
  const start = next128();
  const increment = (next128() << 1n) | 1n;
  const state = (increment + start) * PCG_MULTIPLIER + increment;
  return new Stream(packWords(state, increment, null), { entropy, spawnKey, childrenSpawned: 0 });
}

export function seededStream(seed: unknown): Stream {
  const entropy = entropyOf(seed);
  return streamFrom(poolOf(entropy, []), entropy, []);
}

export const spawn = drawOp('spawn', 1, (parent, [given]): Stream[] => {
  const count = toCount(given, 'the number of children');
  const { entropy, spawnKey, childrenSpawned } = parent.lineage;
  const most = Math.min(MAX_CHILDREN, Math.floor(MAX_KEY_WORDS / (spawnKey.length + 1)));
  if (count > most) fail('ERR_ND_TOO_LARGE', `makes at most ${most} children a call, got ${count}`);
  if (childrenSpawned + count > MAX_WORD) {
    const total = `${count} more than its ${childrenSpawned}`;
    fail('ERR_ND_VALUE', `a generator can have ${MAX_WORD} children, and not ${total}`);
  }
  const { words, key } = poolOf(entropy, spawnKey);
  const children = Array.from({ length: count }, (_, index) => {
    const number = childrenSpawned + index;
    return streamFrom(stir({ words: [...words], key }, number), entropy, [...spawnKey, number]);
  });
  parent.lineage = { entropy, spawnKey, childrenSpawned: childrenSpawned + count };
  return children;
});
