// What a cell's text means.

import { type DTypeInfo, dtypes, isInexact } from '../../core/dtype.js';
import { show } from '../../core/errors.js';
import { fitsInteger, readElement, writeElement } from '../../core/scalar.js';
import { failFormat } from '../source.js';

const MAX_EXACT_INTEGER = Number.MAX_SAFE_INTEGER;

export type Mark = '.' | ',';

export const MISSING = new Set([
  '',
  'na',
  'n/a',
  '#n/a',
  '<na>',
  'nan',
  '+nan',
  '-nan',
  'null',
  'none',
]);
const WORDS = new Map([
  ['true', 1],
  ['false', 0],
  ...['inf', 'infinity'].flatMap((word): [string, number][] => [
    [word, Infinity],
    [`+${word}`, Infinity],
    [`-${word}`, -Infinity],
  ]),
]);
const NUMBER = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
/** Digits with the signs, groups, units or brackets of any locale: data, even if unreadable. */
const NUMBER_LIKE = /^[(+\u2212\p{Sc}-]*\s?[.,]?\d[\d.,'’\s]*(?:e[+-]?\d+)?[%)\p{Sc}-]?$/iu;
/** 1.234 or 1,234: a fraction, or a whole number in groups. */
const MAYBE_GROUPED = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
/** As NumPy and Python write it: `(1+2j)`. */
const COMPLEX = /^\(.*[\dnf]j\)$/;
/** What a spreadsheet shows for a formula that failed, in any language: `#DIV/0!`, `#NAME?`, `#NV`. */
const SHEET_ERROR = /^#(?:[¡¿]?\p{L}[\p{L}/0_.]*[!?]|N\/[ABD]|N[AV]|Н\/Д)(?![\p{L}\d])/iu;
const WHOLE = /^([+-]?\d+)(?:\.0*)?$/;

export type CellKind = 'missing' | 'number' | 'text';

export function isEmpty(cell: string): boolean {
  return cell.trim() === '';
}

export function startsWithSheetError(text: string): boolean {
  return text[0] === '#' && SHEET_ERROR.test(text);
}

export function isSheetError(cell: string): boolean {
  return startsWithSheetError(cell) || /^#{3,}$/.test(cell);
}

export function kindOf(cell: string, missing: ReadonlySet<string>): CellKind {
  const text = cell.trim();
  if (missing.size > 0 && missing.has(text)) return 'missing';
  if (NUMBER.test(text)) return 'number';
  const word = text.toLowerCase();
  if (MISSING.has(word)) return 'missing';
  return NUMBER_LIKE.test(text) || WORDS.has(word) || COMPLEX.test(text) ? 'number' : 'text';
}

export function failAt(line: number, column: number, detail: string): never {
  return failFormat(`line ${line}, column ${column + 1}: ${detail}`);
}

/** Why a cell cannot be read, and what to do about it. */
function faultOf(text: string, kind: CellKind): string {
  if (isSheetError(text)) return "is a spreadsheet's error; list it in missing to read it as NaN";
  if (COMPLEX.test(text))
    return 'is complex, and loadCsv reads real numbers; save each part as a column, or use .npy';
  return kind === 'number'
    ? 'is not a plain number; set thousands if its digits are grouped, or check delimiter'
    : 'is not a plain number; list it in missing, choose other columns, or check delimiter, comments and skipRows';
}

export interface NumberStyle {
  readonly decimal: Mark | undefined;
  readonly thousands: string | undefined;
  readonly missing: ReadonlySet<string>;
  /** None means float64, but without consent to round long integers. */
  readonly dtype: DTypeInfo | undefined;
}

/** Reads the numbers of one file, which must all use one decimal mark. */
export class CellParser {
  readonly dtype: DTypeInfo;
  readonly #style: NumberStyle;
  readonly #delimiter: string;
  readonly #grouped: RegExp | undefined;
  #mark: Mark | undefined;
  /** The first cell with a mark, while every such cell could be a whole number in groups. */
  #doubt: { text: string; line: number; column: number } | undefined;
  #line = 0;
  #column = 0;

  constructor(style: NumberStyle, delimiter: string) {
    const { thousands, decimal } = style;
    this.#style = style;
    this.#delimiter = delimiter;
    this.dtype = style.dtype ?? dtypes.float64;
    this.#mark = decimal ?? (thousands === '.' ? ',' : thousands === ',' ? '.' : undefined);
    const group = thousands === ' ' ? '\\s' : thousands === "'" ? "['’]" : `[${thousands}]`;
    this.#grouped = thousands
      ? new RegExp(`^[+-]?[1-9]\\d{0,2}(?:${group}\\d{3})+(?!\\d)`)
      : undefined;
  }

  /** Semicolons come from locales that group with points, so there a point proves nothing. */
  get #isInDoubt(): boolean {
    return this.#doubt !== undefined && (this.#mark !== '.' || this.#delimiter === ';');
  }

  get missing(): ReadonlySet<string> {
    return this.#style.missing;
  }

  /** The decimal mark, once no further cell can tell more about it. */
  get settledMark(): Mark | undefined {
    return this.#isInDoubt ? undefined : this.#mark;
  }

  #fail(detail: string): never {
    return failAt(this.#line, this.#column, detail);
  }

  #noteMark(mark: Mark, text: string): void {
    if (this.#mark === undefined) {
      this.#mark = mark;
      this.#doubt = { text, line: this.#line, column: this.#column };
    }
    if (mark !== this.#mark) {
      this.#fail(
        `${show(text)} does not fit the decimal mark '${this.#mark}'; set decimal, and thousands if digits are grouped`,
      );
    }
    if (this.#doubt !== undefined && !MAYBE_GROUPED.test(text)) this.#doubt = undefined;
  }

  #readWord(text: string): number {
    const kind = kindOf(text, this.#style.missing);
    if (kind === 'missing') return NaN;
    return WORDS.get(text.toLowerCase()) ?? this.#fail(`${show(text)} ${faultOf(text, kind)}`);
  }

  #read(cell: string): number | bigint {
    let text = cell.trim();
    if (this.#style.missing.size > 0 && this.#style.missing.has(text)) return NaN;
    if (text[0] === '\u2212') text = `-${text.slice(1)}`;
    if (this.#grouped)
      text = text.replace(this.#grouped, (digits) => digits.replace(/[^\d+-]/g, ''));
    if (!NUMBER.test(text)) return this.#readWord(text);
    if (text.includes('.')) this.#noteMark('.', text);
    else if (text.includes(',')) {
      this.#noteMark(',', text);
      text = text.replace(',', '.');
    }
    const value = Number(text);
    if (Math.abs(value) <= MAX_EXACT_INTEGER) return value;
    if (!Number.isFinite(value)) this.#fail(`${show(text)} is out of range for ${this.dtype.name}`);
    const digits = WHOLE.exec(text)?.[1];
    if (!isInexact(this.dtype)) {
      return BigInt(
        digits ?? this.#fail(`${show(text)} is not an exact integer; set a float dtype`),
      );
    }
    if (this.#style.dtype === undefined && digits && BigInt(digits) !== BigInt(value)) {
      this.#fail(
        `float64 would round ${show(text)}; set dtype to 'int64', or to 'float64' to accept that`,
      );
    }
    return value;
  }

  /** Returns whether the dtype holds the value. */
  #store(bytes: DataView, at: number, value: number | bigint): boolean {
    const { dtype } = this;
    if (isInexact(dtype)) {
      writeElement(bytes, at, dtype, value);
      return !Number.isFinite(value) || Number.isFinite(readElement(bytes, at, dtype));
    }
    const isWhole = typeof value === 'bigint' || Number.isInteger(value);
    const fits =
      dtype === dtypes.bool ? value === 0 || value === 1 : isWhole && fitsInteger(value, dtype);
    if (fits) writeElement(bytes, at, dtype, value);
    return fits;
  }

  write(bytes: DataView, at: number, cell: string, line: number, column: number): void {
    this.#line = line;
    this.#column = column;
    if (this.#store(bytes, at, this.#read(cell))) return;
    this.#fail(`${this.dtype.name} cannot hold ${show(cell.trim())}; set another dtype`);
  }

  finish(): void {
    if (this.#doubt === undefined || !this.#isInDoubt) return;
    const { text, line, column } = this.#doubt;
    failAt(
      line,
      column,
      `${show(text)} may be a fraction or a whole number; set decimal: '${this.#mark}' or thousands: '${this.#mark}'`,
    );
  }
}
