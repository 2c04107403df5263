import { setImmediate } from 'node:timers';
import type { View } from '../../core/view.js';
import { checkByteLength, newBuffer } from '../../memory/buffer.js';
import { unscopedView } from '../stored.js';
import { step, type Task } from '../task.js';
import { type CellParser, failAt, isEmpty } from './cells.js';
import type { Layout } from './layout.js';
import type { Lines } from './lines.js';
import { PlainLines, TOTAL } from './plain.js';
import { type Row, toRow } from './rows.js';

const PARTS_PER_TURN = 128;

export interface RowRules {
  readonly emptyRows: 'skip' | 'nan' | undefined;
  readonly totals: 'skip' | 'keep' | undefined;
}

function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** Collects the values outside the JavaScript heap, until their number is known. */
export class TableBuilder {
  readonly #parts: Uint8Array[] = [];
  readonly #plainLines: PlainLines;
  #comments: Lines['comments'] = new Map();
  #rowCount = 0;
  #hasData = false;
  /** An empty row that matters only if data follows it. */
  #emptyLine: number | undefined;
  /** It waits for the rows nearby, since a fault in the table's shape is the likelier cause. */
  #cellFault: unknown;

  constructor(
    private readonly layout: Layout,
    private readonly columns: readonly number[],
    private readonly parser: CellParser,
    private readonly rules: RowRules,
    /** Columns that were left out for being empty, and must stay so. */
    private readonly guarded: readonly number[],
  ) {
    this.#plainLines = new PlainLines(layout, columns, guarded, parser);
  }

  #isData({ cells, line }: Row): boolean {
    const { width, headerLine, isHeaderComment } = this.layout;
    const { emptyRows, totals } = this.rules;
    if (line <= headerLine) return false;
    const label = totals === 'keep' ? -1 : cells.findIndex((cell) => TOTAL.test(cell));
    if (label >= 0) {
      if (totals === 'skip') return false;
      failAt(line, label, "the row may be a total of the others; set totals to 'skip' or 'keep'");
    }
    if (cells.every(isEmpty)) {
      // With several columns, a blank line cannot be a row of missing values.
      if (cells.length !== width || emptyRows === 'skip' || this.#comments.has(line)) return false;
      const isBelowHeader = headerLine > 0 && !isHeaderComment;
      if (emptyRows === undefined && (isBelowHeader || width > 1 || this.#hasData))
        this.#emptyLine ??= line;
      return emptyRows === 'nan';
    }
    if (this.#emptyLine !== undefined) {
      failAt(
        this.#emptyLine,
        0,
        "the row is empty, which may be spacing or missing values; set emptyRows to 'skip' or 'nan'",
      );
    }
    if (cells.length !== width) {
      failAt(
        line,
        Math.min(cells.length, width),
        `the row has ${cells.length} cells and the others have ${width}; check delimiter, decimal, comments and skipRows`,
      );
    }
    for (const column of this.guarded) {
      if (!isEmpty(cells[column]))
        failAt(line, column, 'a value is in a column without a name; set columns');
    }
    this.#hasData = true;
    return true;
  }

  /** Writes the row from `start` on, if it is data. Returns whether it is. */
  #addRow(row: Row, bytes: DataView, start: number): boolean {
    if (!this.#isData(row)) return false;
    if (this.#cellFault !== undefined) return true;
    let at = start;
    try {
      for (const column of this.columns) {
        this.parser.write(bytes, at, row.cells[column], row.line, column);
        at += this.parser.dtype.itemSize;
      }
    } catch (error) {
      this.#cellFault = error;
    }
    return true;
  }

  /** Returns the number of rows written. */
  #addPlainLines(first: number, bytes: DataView, rowBytes: number): number {
    const lines = this.#plainLines;
    let count = 0;
    for (let line = first; !lines.isAtEnd; line++) {
      if (this.#hasData && this.#emptyLine === undefined) {
        const usual = lines.readUsual(count);
        count += usual;
        line += usual;
        if (lines.isAtEnd) break;
      }
      const row = toRow(lines.takeCells(), this.layout.delimiter, line);
      if (this.#addRow(row, bytes, count * rowBytes)) count++;
    }
    return count;
  }

  add(lines: Lines): void {
    const rowBytes = this.columns.length * this.parser.dtype.itemSize;
    // A row has a delimiter or a line break for each cell, so blank lines cannot inflate this.
    const most = Math.min(lines.count, Math.ceil((lines.text.length + 1) / this.layout.width));
    checkByteLength(most * rowBytes);
    const bytes = new DataView(newBuffer(most * rowBytes, false));
    this.#comments = lines.comments;
    let count = 0;
    if (lines.rows === undefined) {
      this.#plainLines.start(lines.text, lines.newline, bytes, most);
      count = this.#addPlainLines(lines.first, bytes, rowBytes);
    } else {
      for (const row of lines.rows) if (this.#addRow(row, bytes, count * rowBytes)) count++;
    }
    if (this.#cellFault !== undefined) throw this.#cellFault;
    this.#rowCount += count;
    checkByteLength(this.#rowCount * rowBytes);
    this.#parts.push(new Uint8Array(bytes.buffer, 0, count * rowBytes));
  }

  *finish(): Task<View> {
    this.parser.finish();
    const view = unscopedView([this.#rowCount, this.columns.length], this.parser.dtype);
    let at = 0;
    for (const [index, part] of this.#parts.entries()) {
      view.storage.writableBytes(at, part.length).set(part);
      at += part.length;
      if (index % PARTS_PER_TURN === PARTS_PER_TURN - 1) yield* step(() => undefined, nextTurn);
    }
    return view;
  }
}
