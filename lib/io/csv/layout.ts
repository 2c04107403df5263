// Finds the delimiter, the header and the first row of data in the start of a file. Wherever two
// readings would give different numbers, it throws and names the option that decides.

import { show } from '../../core/errors.js';
import { type CellKind, failAt, kindOf } from './cells.js';
import { quoteName, unescapeName } from './names.js';
import { type Row, splitRows } from './rows.js';

export const SAMPLE_ROWS = 200;
const FEW_ROWS = 8;
const DELIMITERS = ['\t', ';', '|', ','];

export interface Hints {
  readonly delimiter: string | undefined;
  readonly decimal: string | undefined;
  readonly header: boolean | undefined;
  /** False once the user has said where the table starts. */
  readonly mayHaveTitle: boolean;
  readonly missing: ReadonlySet<string>;
}

export interface Layout {
  readonly delimiter: string;
  /** The number of cells in each row of data. */
  readonly width: number;
  readonly names: string[] | undefined;
  /** Rows up to this line are not data. */
  readonly headerLine: number;
  /** Columns with neither name nor values, as a margin or a trailing delimiter leaves. */
  readonly unused: ReadonlySet<number>;
}

/** Looks at its cells only when asked, since a wide table has many and options may settle all. */
class SampleRow implements Row {
  #kinds: CellKind[] | undefined;

  constructor(
    readonly cells: string[],
    readonly line: number,
    private readonly missing: ReadonlySet<string>,
  ) {}

  get kinds(): CellKind[] {
    this.#kinds ??= this.cells.map((cell) => kindOf(cell, this.missing));
    return this.#kinds;
  }

  get hasNumber(): boolean {
    return this.cells.some((cell) => kindOf(cell, this.missing) === 'number');
  }

  get filled(): number {
    return this.cells.reduce((count, cell) => (isEmpty(cell) ? count : count + 1), 0);
  }
}

export function isEmpty(cell: string): boolean {
  return cell.trim() === '';
}

function commonestWidth(rows: readonly SampleRow[]): number {
  const numeric = rows.filter((row) => row.hasNumber);
  const counts = new Map<number, number>();
  // Without numbers the last row decides, as the one least likely to be a title.
  for (const { cells } of numeric.length > 0 ? numeric : rows.slice(-1)) {
    counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

function chooseDelimiter(
  text: string,
  sampleWith: (delimiter: string) => SampleRow[],
  decimal: string | undefined,
): string {
  const splitting = DELIMITERS.filter((delimiter) => text.includes(delimiter))
    .map((delimiter) => ({ delimiter, rows: sampleWith(delimiter) }))
    .filter(({ rows }) => commonestWidth(rows) > 1);
  // The right one leaves the most text in numbers: `1,5;2,5` has more under `;` than under `,`.
  const score = (rows: SampleRow[]): number =>
    rows
      .flatMap(({ cells, kinds }) => cells.filter((_, column) => kinds[column] === 'number'))
      .join('').length;
  const [best] = splitting.sort((a, b) => score(b.rows) - score(a.rows));
  if (best === undefined) return decimal === ',' ? ';' : ',';
  const isOneColumn =
    best.delimiter === ',' && decimal === ',' && best.rows.slice(1).every(isSplitFraction);
  return isOneColumn ? ';' : best.delimiter;
}

function isSplitFraction({ cells }: Row): boolean {
  return cells.length <= 2 && /^-?\d+(,\d+)?$/.test(cells.join(',').trim());
}

function failUnclear(row: Row, column: number, question: string, advice: string): never {
  return failAt(row.line, column, `${show(row.cells[column].trim())} ${question}; set ${advice}`);
}

/** Whether each column holds mostly numbers, or nothing, below the first row. */
function numericColumns(body: readonly SampleRow[], width: number): boolean[] {
  const rows = body.length > 1 ? body.slice(1) : body;
  return Array.from({ length: width }, (_, column) => {
    let lead = 0;
    for (const { kinds } of rows) {
      if (kinds[column] !== 'missing') lead += kinds[column] === 'number' ? 1 : -1;
    }
    return lead >= 0;
  });
}

/** A header may be all numbers, as in `country,2019,2020` or the `0,1,2` of pandas. */
function checkHeaderless(body: readonly SampleRow[], hints: Hints, delimiter: string): void {
  const [first, ...rest] = body;
  const question = 'may start a header or a row of data';
  const label = first.cells.findIndex(
    (cell, column) =>
      first.kinds[column] === 'text' &&
      !/^\d/.test(cell) &&
      !rest.some((row) => row.cells[column] === cell),
  );
  if (label >= 0) failUnclear(first, label, question, 'header to true or false');
  const lead = isEmpty(first.cells[0]) ? 1 : 0;
  const start = Number(first.cells[lead]);
  const isYear = start >= 1900 && start <= 2100;
  const counts =
    first.cells.length > 1 &&
    first.cells.slice(lead).every((cell, index) => cell.trim() === `${start + index}`);
  const hasFractions = rest.some((row) => row.cells.some((cell) => /[.,]/.test(cell)));
  if (counts && (start === 0 || isYear) && (lead > 0 || isYear || hasFractions)) {
    failUnclear(first, lead, question, 'header to true or false');
  }
  const padded = body.find((row) => /^0\d/.test(row.cells[1]));
  if (padded && delimiter === ',' && hints.delimiter === undefined && body.every(isSplitFraction)) {
    failUnclear(padded, 1, 'may be a column or follow a decimal comma', 'delimiter or decimal');
  }
}

function isTitle(row: SampleRow, width: number): boolean {
  return width > 1 && row.filled === 1 && row.kinds[0] === 'text';
}

/** The index of the header among `rows`, or -1. */
function findHeader(
  rows: readonly SampleRow[],
  width: number,
  hints: Hints,
  delimiter: string,
  isQuoted: (row: Row) => boolean,
): number {
  if (hints.header === false || rows.length === 0) return -1;
  const body = rows.filter((row) => row.cells.length === width && row.hasNumber);
  const isNumeric = numericColumns(body, width);
  const isData = (row: SampleRow): boolean =>
    row.cells.length === width &&
    row.kinds.some((kind) => kind !== 'text') &&
    row.kinds.every((kind, column) => kind !== 'text' || !isNumeric[column]) &&
    (row.hasNumber || !row.kinds.includes('text'));
  const found = rows.findIndex(
    (row, index) => isData(row) && (index > 0 || !isQuoted(row) || rows.slice(1).some(isQuoted)),
  );
  const above = rows.slice(0, found < 0 ? rows.length : found);
  const last = above.at(-1);

  if (hints.header) {
    if (!hints.mayHaveTitle) return 0;
    // A header of numbers looks like data, and then only titles are above it.
    if (found >= 0 && above.every((row) => isTitle(row, width))) return found;
  }
  if (last === undefined) {
    if (body.length > 0) checkHeaderless(body, hints, delimiter);
    return -1;
  }
  if (found < 0 && body.some((row) => row !== rows[0])) return 0;
  const index = hints.mayHaveTitle ? above.length - 1 : 0;
  const header = rows[index];
  for (const [at, row] of above.slice(0, index).entries()) {
    const isSetApart = above[at + 1].line > row.line + 1 && !header.hasNumber;
    if (row.filled >= header.filled && !isSetApart) {
      const column = Math.max(
        header.kinds.findIndex((kind, at) => kind === 'text' && isNumeric[at]),
        0,
      );
      failUnclear(
        header,
        column,
        `is not a number, and line ${row.line} may be the header or a title`,
        'skipRows, or missing',
      );
    }
  }
  const column = header.kinds.indexOf('number');
  if (column >= 0 && !isQuoted(header) && (index > 0 || !hints.header)) {
    failUnclear(
      header,
      column,
      'is a number in a row that also has text',
      'header and skipRows, or missing',
    );
  }
  return index;
}

function checkHeaderWidth(header: SampleRow, data: readonly SampleRow[], width: number): void {
  const used = (row: Row): number => row.cells.findLastIndex((cell) => !isEmpty(cell)) + 1;
  const rows = data.filter((row) => row.cells.length === width);
  if (used(header) <= width && rows.every((row) => used(row) <= header.cells.length)) return;
  const sizes = `the header has ${header.cells.length} cells and the rows have ${width}`;
  const advice = "set skipRows if it is a title, decimal: ',' for decimal commas, or delimiter";
  failAt(header.line, Math.min(header.cells.length, width), `${sizes}; ${advice}`);
}

function headerless(delimiter: string, width: number): Layout {
  return { delimiter, width, names: undefined, headerLine: 0, unused: new Set() };
}

export function findLayout(
  sample: string,
  newline: '\n' | '\r',
  firstLine: number,
  hints: Hints,
): Layout {
  const lines = sample.split(newline, 2 * SAMPLE_ROWS);
  const text = lines.join(newline);
  if (lines[0].includes('\0'))
    failAt(firstLine, 0, "the file is not text in this encoding; set encoding, such as 'utf-16le'");
  /** Whether the row is written as `saveCsv` writes names, which are never numbers. */
  const isQuotedWith = (delimiter: string, { cells, line }: Row): boolean => {
    const written = cells.map((cell) => quoteName(unescapeName(cell))).join(delimiter);
    return lines[line - firstLine].startsWith(written.split(newline, 1)[0]);
  };
  const rowsIn = (part: string, delimiter: string): SampleRow[] =>
    splitRows(part, delimiter, newline, firstLine)
      .rows.filter(({ cells }) => !cells.every(isEmpty))
      .map(({ cells, line }) => new SampleRow(cells, line, hints.missing));
  const samples: Record<string, SampleRow[]> = {};
  const sampleWith = (delimiter: string): SampleRow[] => {
    samples[delimiter] ??= rowsIn(text, delimiter);
    return samples[delimiter];
  };

  if (hints.header === false && hints.delimiter !== undefined) {
    // Only the width is left to find, and a few rows that agree settle it.
    const few = rowsIn(lines.slice(0, FEW_ROWS).join(newline), hints.delimiter);
    const width = commonestWidth(few);
    const agreeing = few.filter((row) => row.hasNumber && row.cells.length === width);
    if (agreeing.length === FEW_ROWS) return headerless(hints.delimiter, width);
  }
  const delimiter = hints.delimiter ?? chooseDelimiter(text, sampleWith, hints.decimal);
  const isQuoted = (row: Row): boolean => isQuotedWith(delimiter, row);
  const rows = sampleWith(delimiter);
  const width = commonestWidth(rows);
  const index = findHeader(rows, width, hints, delimiter, isQuoted);
  if (index < 0) return headerless(delimiter, width);

  const header = rows[index];
  const data = rows.slice(index + 1);
  checkHeaderWidth(header, data, width);
  const keepsSpaces = isQuoted(header);
  const unused = new Set<number>();
  const names = Array.from({ length: width }, (_, column) => {
    const cell = header.cells[column] ?? '';
    if (cell === '' || cell === '\r') {
      if (data.every((row) => isEmpty(row.cells[column] ?? ''))) unused.add(column);
    }
    return unescapeName(keepsSpaces ? cell : cell.trim());
  });
  return { delimiter, width, names, headerLine: header.line, unused };
}
