// Text in which each line is a row, and quotes only enclose whole cells. The addon reads the usual
// rows, without making a string of each cell. A row that it declines goes through the full rules.

import { type DTypeInfo, dtypes, isInexact } from '../../core/dtype.js';
import { floatLimitsOf } from '../../core/floats.js';
import { integerRangeOf } from '../../core/scalar.js';
import { denseStrides, type Shape } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { BufferStorage } from '../../memory/storage.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { type CellParser, MISSING } from './cells.js';
import type { Layout } from './layout.js';

const READ_PLAIN_ROWS = kernel<{
  delimiter: number;
  newline: number;
  mark: number;
  mayNumbersBeMissing: boolean;
  lowest: number;
  highest: number;
}>('readPlainRows');

/** `Role` in native/kernels/io/csv_read.cpp. Any other column is ignored. */
const WANTED = 1;
const MUST_BE_EMPTY = 2;

const LONGEST_WORD = 64;
const QUOTE = 34;
const SPACE = 32;

export const TOTAL = /^\s*(?:grand |sub)?totals?:?\s*$/i;

function viewOn(bytes: ArrayBufferView, dtype: DTypeInfo, shape: Shape): View {
  const storage = BufferStorage.adopt(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return new View(storage, dtype, shape, denseStrides(shape), 0, true);
}

/** One in each row, sorted and padded. The addon declines a spelling that is left out. */
function listMissing(given: Iterable<string>): View {
  const usual = [...MISSING].flatMap((word) => [word, word.toUpperCase()]);
  const words = [...usual, 'NaN', 'None', ...given]
    .filter((word) => word === word.trim() && word.length <= LONGEST_WORD)
    .filter((word) => !word.includes('\0') && !TOTAL.test(word))
    .sort();
  const length = words.reduce((longest, word) => Math.max(longest, word.length), 0);
  const text = words.map((word) => word.padEnd(length, '\0')).join('');
  return viewOn(Buffer.from(text, 'utf16le'), dtypes.uint16, [words.length, length]);
}

let usualMissing: View | undefined;

function rangeOf(dtype: DTypeInfo): [lowest: number, highest: number] {
  if (dtype === dtypes.bool) return [0, 1];
  if (!isInexact(dtype)) return integerRangeOf(dtype);
  const { max } = floatLimitsOf(dtype);
  return [-max, max];
}

export class PlainLines {
  readonly #parser: CellParser;
  readonly #delimiter: number;
  readonly #roles: View;
  readonly #columns: View;
  readonly #missing: View;
  readonly #range: number[];
  readonly #counts = new Float64Array(2);
  readonly #countsView = viewOn(this.#counts, dtypes.float64, [2]);
  #text = '';
  #codes = new Uint16Array(0);
  #codesView = viewOn(this.#codes, dtypes.uint16, [0]);
  #table = this.#codesView;
  #newline = 0;
  #next = 0;

  constructor(
    { width, delimiter }: Layout,
    columns: readonly number[],
    guarded: readonly number[],
    parser: CellParser,
  ) {
    const roles = new Uint8Array(width);
    for (const column of columns) roles[column] = WANTED;
    for (const column of guarded) roles[column] = MUST_BE_EMPTY;
    this.#parser = parser;
    this.#delimiter = delimiter.charCodeAt(0);
    this.#roles = viewOn(roles, dtypes.uint8, [width]);
    this.#columns = viewOn(Int32Array.from(columns), dtypes.int32, [columns.length]);
    usualMissing ??= listMissing([]);
    this.#missing = parser.missing.size === 0 ? usualMissing : listMissing(parser.missing);
    this.#range = rangeOf(parser.dtype);
  }

  /** `table` has room for `rows` rows. */
  start(text: string, newline: string, table: DataView, rows: number): void {
    if (this.#codes.length <= text.length) {
      this.#codes = new Uint16Array(2 * text.length + 1);
      this.#codesView = viewOn(this.#codes, dtypes.uint16, [this.#codes.length]);
    }
    Buffer.from(this.#codes.buffer).write(text, 'utf16le');
    this.#text = text;
    this.#newline = newline.charCodeAt(0);
    // The last line ends like the others.
    this.#codes[text.length] = this.#newline;
    this.#next = 0;
    this.#table = viewOn(table, this.#parser.dtype, [rows, this.#columns.size]);
  }

  get isAtEnd(): boolean {
    return this.#next >= this.#text.length;
  }

  /** Writes the usual lines that come next to the table, from row `first`. Returns their number. */
  readUsual(first: number): number {
    const { settledMark, missing } = this.#parser;
    const rows = this.#table.slice(0, first, this.#table.shape[0] - first);
    const text = this.#codesView.slice(0, this.#next, this.#text.length - this.#next);
    const mark = settledMark?.charCodeAt(0) ?? -1;
    emit(
      READ_PLAIN_ROWS,
      [rows, this.#countsView],
      [text, this.#roles, this.#columns, this.#missing],
      {
        delimiter: this.#delimiter,
        newline: this.#newline,
        mark,
        mayNumbersBeMissing: missing.size > 0,
        lowest: this.#range[0],
        highest: this.#range[1],
      },
    );
    this.#next += this.#counts[1];
    return this.#counts[0];
  }

  /** The cells of the next line. */
  takeCells(): string[] {
    // `charCodeAt` is several times slower on the slices that a file is cut into.
    const codes = this.#codes;
    const delimiter = this.#delimiter;
    const newline = this.#newline;
    const cells = [];
    let at = this.#next;
    do {
      const isQuoted = codes[at] === QUOTE;
      const start = isQuoted ? ++at : at;
      while (isQuoted && codes[at] !== QUOTE) at++;
      const closing = at;
      while (codes[at] !== delimiter && codes[at] !== newline) at++;
      if (at === start && delimiter === SPACE) continue;
      cells.push(this.#text.slice(start, isQuoted ? closing : at));
    } while (codes[at++] !== newline);
    this.#next = at;
    return cells;
  }
}
