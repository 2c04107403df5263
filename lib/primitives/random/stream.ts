import { dtypes } from '../../core/dtype.js';
import { View } from '../../core/view.js';
import { BufferStorage } from '../../memory/storage.js';

/**
 * A generator's state, which each draw advances. To a transform it is an attribute and no array. It
 * has a buffer of its own, which no scope releases.
 */
export class Stream {
  readonly words: BigUint64Array<ArrayBuffer>;
  /** The same words, as the second output of a random kernel. */
  readonly operand: View;

  constructor(words: BigUint64Array<ArrayBuffer>) {
    this.words = words;
    const storage = BufferStorage.adopt(words.buffer, 0, words.byteLength);
    this.operand = new View(storage, dtypes.uint64, [words.length], [1], 0, true);
  }
}
