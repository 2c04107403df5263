import type { View } from '../../core/view.js';
import { checkByteLength, newBuffer } from '../../memory/block.js';
import { bytesOf } from '../../memory/storage.js';
import { unscopedView } from '../stored.js';
import { step, type Task } from '../task.js';
import { type CellParser, failAt } from './cells.js';
import { isEmpty, type Layout } from './layout.js';
import type { Row } from './rows.js';

const PARTS_PER_TURN = 128;
const TOTAL = /^\s*(?:grand |sub)?totals?:?\s*$/i;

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
  #rowCount = 0;
  #hasData = false;
  /** An empty row that matters only if data follows it. */
  #emptyLine: number | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly columns: readonly number[],
    private readonly parser: CellParser,
    private readonly rules: RowRules,
    /** Columns that were left out for being empty, and must stay so. */
    private readonly guarded: readonly number[],
  ) {}

  #isData({ cells, line }: Row): boolean {
    const { width, headerLine } = this.layout;
    const { emptyRows, totals } = this.rules;
    if (line <= headerLine) return false;
    const label = totals === 'keep' ? -1 : cells.findIndex((cell) => TOTAL.test(cell));
    if (label >= 0) {
      if (totals === 'skip') return false;
      failAt(line, label, "the row may be a total of the others; set totals to 'skip' or 'keep'");
    }
    if (cells.every(isEmpty)) {
      // With several columns, a blank line cannot be a row of missing values.
      if (cells.length !== width || emptyRows === 'skip') return false;
      if (emptyRows === undefined && (headerLine > 0 || width > 1 || this.#hasData))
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
        `the row has ${cells.length} cells and the others have ${width}; check delimiter, decimal and skipRows`,
      );
    }
    for (const column of this.guarded) {
      if (!isEmpty(cells[column]))
        failAt(line, column, 'a value is in a column without a name; set columns');
    }
    this.#hasData = true;
    return true;
  }

  add(rows: readonly Row[]): void {
    const { columns, parser } = this;
    const { itemSize } = parser.dtype;
    const data = rows.filter((row) => this.#isData(row));
    this.#rowCount += data.length;
    checkByteLength(this.#rowCount * columns.length * itemSize);
    const bytes = new DataView(newBuffer(data.length * columns.length * itemSize, false));
    let at = 0;
    for (const { cells, line } of data) {
      for (const column of columns) {
        parser.write(bytes, at, cells[column], line, column);
        at += itemSize;
      }
    }
    this.#parts.push(new Uint8Array(bytes.buffer));
  }

  *finish(): Task<View> {
    this.parser.finish(this.layout.delimiter);
    const view = unscopedView([this.#rowCount, this.columns.length], this.parser.dtype);
    let at = 0;
    for (const [index, part] of this.#parts.entries()) {
      bytesOf(view.storage.forWriting(), part.length, at).set(part);
      at += part.length;
      if (index % PARTS_PER_TURN === PARTS_PER_TURN - 1) yield* step(() => undefined, nextTurn);
    }
    return view;
  }
}
