import { dtypes } from '../../core/dtype.js';
import { View } from '../../core/view.js';
import { BufferStorage } from '../../memory/storage.js';

/** Where a generator came from, as NumPy's SeedSequence records it. It decides what is spawned. */
export interface Lineage {
  /** The seed, as 32-bit words. */
  readonly entropy: readonly number[];
  /** The generator's number among its siblings, after those of its ancestors. */
  readonly spawnKey: readonly number[];
  readonly childrenSpawned: number;
}

/**
 * A generator's state, which each draw advances. To a transform it is an attribute and no array. It
 * has a buffer of its own, which no scope releases.
 */
export class Stream {
  readonly words: BigUint64Array<ArrayBuffer>;
  /** The same words, as the second output of a random kernel. */
  readonly operand: View;
  lineage: Lineage;

  constructor(words: BigUint64Array<ArrayBuffer>, lineage: Lineage) {
    this.words = words;
    this.lineage = lineage;
    const storage = BufferStorage.adopt(words.buffer, 0, words.byteLength);
    this.operand = new View(storage, dtypes.uint64, [words.length], [1], 0, true);
  }
}
