// The start of a file, split by one delimiter, in which the layout is looked for.

import { type CellKind, isEmpty, isSheetError, kindOf } from './cells.js';
import { type CommentRule, cutComments } from './comments.js';
import { quoteName, unescapeName } from './names.js';
import { alignWithSpaces, type Row, splitRows } from './rows.js';

/** What the options say about the layout. */
export interface Hints {
  readonly delimiter: string | undefined;
  readonly decimal: string | undefined;
  readonly thousands: string | undefined;
  readonly commentMark: string | undefined;
  readonly isMarkGiven: boolean;
  readonly columns: readonly (string | number)[] | undefined;
  readonly header: boolean | undefined;
  /** False once the user has said where the table starts. */
  readonly mayHaveTitle: boolean;
  readonly missing: ReadonlySet<string>;
}

const PLACEHOLDER = /^[-?.*–—]+$/;

/** Looks at its cells only when asked, since a wide table has many and options may settle all. */
export class SampleRow implements Row {
  #kinds: CellKind[] | undefined;
  /** Whether a blank line follows. */
  isSetApart = false;

  constructor(
    readonly cells: string[],
    readonly line: number,
    private readonly missing: ReadonlySet<string>,
  ) {}

  /** `?` and `#DIV/0!` stand where a value would, so they are no evidence of a header. */
  get kinds(): CellKind[] {
    this.#kinds ??= this.cells.map((cell) => {
      const kind = kindOf(cell, this.missing);
      const text = cell.trim();
      return kind === 'text' && (PLACEHOLDER.test(text) || isSheetError(text)) ? 'missing' : kind;
    });
    return this.#kinds;
  }

  get hasNumber(): boolean {
    return this.cells.some((cell) => kindOf(cell, this.missing) === 'number');
  }

  get hasText(): boolean {
    return this.kinds.includes('text');
  }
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

function withoutDigits(cell: string): string {
  return cell.trim().replace(/\d+/g, '0');
}

export class Sample {
  /** Without blank lines and comments. */
  readonly rows: SampleRow[] = [];
  readonly comments: ReadonlyMap<number, string>;
  /** The number of cells in most rows. */
  readonly width: number;
  readonly #numeric: boolean[] = [];
  #body: SampleRow[] | undefined;

  constructor(
    private readonly lines: readonly string[],
    private readonly newline: '\n' | '\r',
    private readonly firstLine: number,
    readonly delimiter: string,
    rule: CommentRule | undefined,
    missing: ReadonlySet<string>,
  ) {
    const text = lines.join(newline);
    const { rest, comments } = cutComments(text, delimiter, newline, firstLine, rule);
    const { rows } = splitRows(alignWithSpaces(rest, delimiter), delimiter, newline, firstLine);
    for (const { cells, line } of rows) {
      if (!cells.every(isEmpty)) this.rows.push(new SampleRow(cells, line, missing));
      else if (!comments.has(line) && this.rows.length > 0)
        this.rows[this.rows.length - 1].isSetApart = true;
    }
    this.comments = comments;
    this.width = commonestWidth(this.rows);
  }

  /** The rows that have the usual width and a number. */
  get body(): SampleRow[] {
    this.#body ??= this.rows.filter((row) => row.cells.length === this.width && row.hasNumber);
    return this.#body;
  }

  hasCommentAbove({ line }: Row): boolean {
    const [first = Infinity] = this.comments.keys();
    return first < line;
  }

  /** Whether the column holds mostly numbers, or nothing, below the first row. */
  #isNumeric(column: number): boolean {
    const { body, rows, width } = this;
    // Where every value is missing, the rows with gaps show which columns hold text.
    const withGaps = (): SampleRow[] =>
      rows
        .slice(this.hasCommentAbove(rows[0]) ? 0 : 1)
        .filter(({ kinds }) => kinds.length === width && kinds.includes('missing'));
    let lead = 0;
    for (const { kinds } of body.length === 0 ? withGaps() : body.slice(body.length > 1 ? 1 : 0)) {
      if (kinds[column] !== 'missing') lead += kinds[column] === 'number' ? 1 : -1;
    }
    return lead >= 0;
  }

  /** The first column of numbers in which the row has text, or -1. */
  textAboveNumbers({ kinds }: SampleRow): number {
    return kinds.findIndex((kind, column) => {
      if (kind !== 'text') return false;
      this.#numeric[column] ??= this.#isNumeric(column);
      return this.#numeric[column];
    });
  }

  /** Whether a cell differs from one below it only in its digits, as dates and ids do. */
  isLikeBelow({ cells, line }: Row, column: number): boolean {
    if (!/\d/.test(cells[column])) return false;
    const below = this.body.find((row) => row.line > line)?.cells[column] ?? '';
    return withoutDigits(cells[column]) === withoutDigits(below);
  }

  /** Whether every cell is in quotes, as `saveCsv` writes names. */
  isQuoted({ cells, line }: Row): boolean {
    const text = this.lines[line - this.firstLine];
    if (text[0] !== '"') return false;
    const written = cells.map((cell) => quoteName(unescapeName(cell))).join(this.delimiter);
    return text.startsWith(written.split(this.newline, 1)[0]);
  }

  /** Quotes make names even of numbers, unless the rows below show that data has them too. */
  isQuotedAsNames(row: Row): boolean {
    if (!this.isQuoted(row)) return false;
    const needsQuotes = (cell: string): boolean => cell.includes(this.delimiter);
    const hasNeed = row.cells.every(needsQuotes);
    return !this.rows.some(
      (other) =>
        other.line > row.line &&
        (this.isQuoted(other) || (hasNeed && other.cells.some(needsQuotes))),
    );
  }
}
