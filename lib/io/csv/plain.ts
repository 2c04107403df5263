// Reads the usual rows straight from the text's code units, without making a string of each cell.
// It raises no faults: a row that it declines goes through the full rules.

import { kindOf, type Mark } from './cells.js';

const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const ZERO = 48;
const UPPER_E = 69;
const LOWER_E = 101;

/** Those that float64 holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

export const TOTAL = /^\s*(?:grand |sub)?totals?:?\s*$/i;

const isDigit = (code: number): boolean => code >= ZERO && code < ZERO + 10;

/** Text in which each line is a row, and quotes only enclose whole cells. */
export class PlainLines {
  /** The numbers of the current line, by column. One that is not wanted is 0, or NaN if empty. */
  readonly values: Float64Array;
  readonly #isWanted: Uint8Array;
  readonly #delimiter: number;
  readonly #missing: ReadonlySet<string>;
  #text = '';
  /** `charCodeAt` is several times slower on the slices that a file is cut into. */
  #codes = new Uint16Array(0);
  #newline = 0;
  #next = 0;
  /** Where each cell of the current line starts and ends. */
  readonly #bounds: number[] = [];
  #cellCount = 0;

  constructor(
    width: number,
    wanted: readonly number[],
    delimiter: string,
    missing: ReadonlySet<string>,
  ) {
    this.values = new Float64Array(width);
    this.#isWanted = new Uint8Array(width);
    for (const column of wanted) this.#isWanted[column] = 1;
    this.#delimiter = delimiter.charCodeAt(0);
    this.#missing = missing;
  }

  start(text: string, newline: string): void {
    if (this.#codes.length <= text.length) this.#codes = new Uint16Array(2 * text.length + 1);
    Buffer.from(this.#codes.buffer).write(text, 'utf16le');
    this.#text = text;
    this.#newline = newline.charCodeAt(0);
    // The last line ends like the others.
    this.#codes[text.length] = this.#newline;
    this.#next = 0;
  }

  /** Moves to the next line, if there is one. */
  advance(): boolean {
    const codes = this.#codes;
    const bounds = this.#bounds;
    const delimiter = this.#delimiter;
    const newline = this.#newline;
    let at = this.#next;
    if (at >= this.#text.length) return false;
    let count = 0;
    do {
      const isQuoted = codes[at] === QUOTE;
      const start = isQuoted ? ++at : at;
      while (isQuoted && codes[at] !== QUOTE) at++;
      const closing = at;
      while (codes[at] !== delimiter && codes[at] !== newline) at++;
      if (at === start && delimiter === SPACE) continue;
      bounds[count++] = start;
      bounds[count++] = isQuoted ? closing : at;
    } while (codes[at++] !== newline);
    this.#cellCount = count / 2;
    this.#next = at;
    return true;
  }

  cells(): string[] {
    const bounds = this.#bounds;
    const cells = [];
    for (let column = 0; column < this.#cellCount; column++) {
      cells.push(this.#text.slice(bounds[2 * column], bounds[2 * column + 1]));
    }
    return cells;
  }

  /** Fills `values`, if each wanted cell is a plain number or missing, and one is a number. */
  readValues(mark: Mark | undefined): boolean {
    const { values } = this;
    if (this.#cellCount !== values.length) return false;
    const codes = this.#codes;
    const bounds = this.#bounds;
    const markCode = mark === undefined ? -1 : mark.charCodeAt(0);
    let hasNumber = false;
    for (let column = 0; column < values.length; column++) {
      let start = bounds[2 * column];
      let end = bounds[2 * column + 1];
      while (start < end && (codes[end - 1] === SPACE || codes[end - 1] === RETURN)) end--;
      while (start < end && codes[start] === SPACE) start++;
      const isWanted = this.#isWanted[column] === 1;
      if (isWanted && this.#readNumber(column, start, end, markCode)) hasNumber = true;
      else if (!isWanted && start < end && isDigit(codes[start])) values[column] = 0;
      else if (!this.#readOther(column, this.#text.slice(start, end))) return false;
    }
    return hasNumber;
  }

  #readOther(column: number, cell: string): boolean {
    if (TOTAL.test(cell) || (this.#delimiter === SPACE && cell.trim() === '')) return false;
    const isWanted = this.#isWanted[column] === 1;
    this.values[column] = isWanted || cell === '' ? NaN : 0;
    return !isWanted || kindOf(cell, this.#missing) === 'missing';
  }

  /** Declines a number above 2^53, and one that is listed as missing. */
  #readNumber(column: number, start: number, end: number, mark: number): boolean {
    const codes = this.#codes;
    // In arithmetic, since a branch on the sign would often be mispredicted.
    const minuses = Number(codes[start] === MINUS);
    const first = start + minuses + Number(codes[start] === PLUS);
    let at = first;
    let digits = 0;
    for (; at < end && isDigit(codes[at]); at++) digits = digits * 10 + (codes[at] - ZERO);
    let power = 0;
    if (at < end && codes[at] === mark) {
      for (at++; at < end && isDigit(codes[at]); at++, power--) {
        digits = digits * 10 + (codes[at] - ZERO);
      }
      if (at === first + 1) return false;
    }
    if (at === first) return false;
    if (at < end && (codes[at] === LOWER_E || codes[at] === UPPER_E)) {
      const sign = codes[++at] === MINUS ? -1 : 1;
      if (sign < 0 || codes[at] === PLUS) at++;
      if (at >= end) return false;
      let exponent = 0;
      for (; at < end && isDigit(codes[at]); at++) exponent = exponent * 10 + (codes[at] - ZERO);
      power += sign * exponent;
    }
    if (at !== end) return false;
    if (this.#missing.size > 0 && this.#missing.has(this.#text.slice(start, end))) return false;

    let size: number;
    // One operation on two exact numbers is correctly rounded.
    if (digits <= Number.MAX_SAFE_INTEGER && Math.abs(power) < POWERS_OF_TEN.length) {
      size = power < 0 ? digits / POWERS_OF_TEN[-power] : digits * POWERS_OF_TEN[power];
    } else {
      const written = this.#text.slice(first, end);
      size = Number(mark === COMMA ? written.replace(',', '.') : written);
    }
    this.values[column] = size * (1 - 2 * minuses);
    return size <= Number.MAX_SAFE_INTEGER;
  }
}
