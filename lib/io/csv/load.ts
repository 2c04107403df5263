import type { ComplexDType, DType } from '../../../types/dtype.js';
import type { Path } from '../../../types/platform.js';
import { toOptionalDType } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { range } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import {
  readOptions,
  toBoolean,
  toChoice,
  toCount,
  toInteger,
  toList,
  toStrings,
  wrapIndex,
} from '../../ops/arguments.js';
import type { ProgressOptions } from '../options.js';
import { toPath, withFile } from '../source.js';
import { asyncOp, Progress } from '../task.js';
import { CellParser, failAt, type NumberStyle } from './cells.js';
import { findLayout, type Layout, SAMPLE_ROWS } from './layout.js';
import { LineReader } from './lines.js';
import { toDelimiter } from './rows.js';
import { TableBuilder } from './table.js';

export interface LoadCsvOptions<D extends DType = DType> extends ProgressOptions {
  /** The columns to read, by name or by index; all by default. */
  columns?: readonly (string | number)[];
  /** float64 by default. */
  dtype?: D;
  /** By default a comma, semicolon, tab or bar, whichever the file uses. */
  delimiter?: string;
  /** By default, the one that the file uses. */
  decimal?: '.' | ',';
  /** What separates groups of three digits; nothing by default. */
  thousands?: ',' | '.' | ' ' | "'";
  /** The number of lines above the table. By default a title is recognised. */
  skipRows?: number;
  /** Whether the table starts with names. By default that is recognised. */
  header?: boolean;
  /** More spellings of a missing value, such as `'?'`. */
  missing?: readonly string[];
  /** What a row of only empty cells is. By default, one between rows of data throws. */
  emptyRows?: 'skip' | 'nan';
  /** What to do with a row labelled Total. By default it throws. */
  totals?: 'skip' | 'keep';
  /** A label for TextDecoder; UTF-8 by default. */
  encoding?: string;
}

export interface CsvTable<D extends DType = DType> {
  /** Of shape [rows, columns]. */
  values: NDArray<D>;
  /** The names of those columns; empty if the file has no header. */
  columns: string[];
}

const OPTIONS = [
  'columns',
  'dtype',
  'delimiter',
  'decimal',
  'thousands',
  'skipRows',
  'header',
  'missing',
  'emptyRows',
  'totals',
  'encoding',
  'signal',
  'onProgress',
] as const;

function toStyle({ dtype: name, decimal, thousands, missing = [] }: LoadCsvOptions): NumberStyle {
  const dtype = toOptionalDType(name);
  if (dtype?.kind === 'complex') fail('ERR_ND_DTYPE', 'CSV holds no complex numbers');
  if (decimal !== undefined) toChoice(decimal, 'decimal', ['.', ',']);
  if (thousands !== undefined)
    toChoice(
      thousands,
      'thousands',
      [',', '.', ' ', "'"].filter((mark) => mark !== decimal),
    );
  return { dtype, decimal, thousands, missing: new Set(toStrings(missing, 'missing')) };
}

function toColumns(columns: unknown): (string | number)[] | undefined {
  if (columns === undefined) return undefined;
  if (!Array.isArray(columns))
    fail('ERR_ND_ARGUMENT', `columns must be a list, got ${show(columns)}`);
  return toList(columns, 'columns', (column) =>
    typeof column === 'string' ? column : toInteger(column, 'a column'),
  );
}

function toDecoder(encoding: unknown): InstanceType<typeof TextDecoder> {
  try {
    if (encoding === undefined || typeof encoding === 'string') return new TextDecoder(encoding);
  } catch {
    // Reported below.
  }
  return fail('ERR_ND_ARGUMENT', `${show(encoding)} is not an encoding that TextDecoder knows`);
}

const loosely = (name: string): string =>
  name
    .trim()
    .normalize()
    .toLowerCase()
    .replace(/[\s_]+/g, ' ');

function indexOfName(name: string, names: readonly string[]): number {
  const matching = (matches: (each: string) => boolean): number[] =>
    range(names.length).filter((index) => matches(names[index]));
  let found = matching((each) => each === name);
  if (found.length === 0) found = matching((each) => loosely(each) === loosely(name));
  if (found.length === 1) return found[0];
  const fault = found.length === 0 ? 'no column is' : 'several columns are';
  return fail(
    'ERR_ND_VALUE',
    `${fault} named ${show(name)}; the header has ${show(names)}, and columns takes indices too`,
  );
}

function chooseColumns(wanted: readonly (string | number)[] | undefined, layout: Layout): number[] {
  const { width, names = [], unused, headerLine } = layout;
  const isNeeded = (column: number): boolean =>
    typeof wanted?.[0] !== 'number' || wanted.includes(column);
  const garbled = names.findIndex((name, column) => name.includes('\uFFFD') && isNeeded(column));
  if (garbled >= 0) {
    failAt(
      headerLine,
      garbled,
      `${show(names[garbled])} is not valid in this encoding; set encoding, such as 'windows-1252'`,
    );
  }
  if (wanted === undefined) return range(width).filter((column) => !unused.has(column));
  return wanted.map((column) =>
    typeof column === 'string' ? indexOfName(column, names) : wrapIndex(column, width),
  );
}

/**
 * Reads a table of numbers from a CSV or TSV file. It recognises the header, a title above it, the
 * delimiter and the decimal mark; empty cells and NA are NaN. What it cannot be sure of throws,
 * with the line, the column and the option to set.
 * @example require('node:fs').writeFileSync('prices.csv', 'low;high\n1,5;NA\n');
 * await nd.loadCsv('prices.csv') // => { values: [[1.5, NaN]], columns: ['low', 'high'] }
 */
export const loadCsv = asyncOp('loadCsv', function* (location: unknown, options?: LoadCsvOptions) {
  const given = readOptions(options, OPTIONS);
  const path = toPath(location);
  const style = toStyle(given);
  const wanted = toColumns(given.columns);
  const byName = wanted?.some((column) => typeof column === 'string') || undefined;
  const hints = {
    delimiter: toDelimiter(given.delimiter),
    decimal: style.decimal,
    header: given.header === undefined ? byName : toBoolean(given.header, 'header', true),
    mayHaveTitle: given.skipRows === undefined,
    missing: style.missing,
  };
  const skipRows = toCount(given.skipRows ?? 0, 'skipRows');
  const emptyRows =
    given.emptyRows === undefined
      ? undefined
      : toChoice(given.emptyRows, 'emptyRows', ['skip', 'nan']);
  const totals =
    given.totals === undefined ? undefined : toChoice(given.totals, 'totals', ['skip', 'keep']);
  const decoder = toDecoder(given.encoding);
  const progress = new Progress(given);

  const { view, names } = yield* withFile(path, function* (source) {
    const reader = new LineReader(source, decoder, progress);
    const sample = yield* reader.start(skipRows, SAMPLE_ROWS);
    const layout = findLayout(sample, reader.newline, reader.line, hints);
    const columns = chooseColumns(wanted, layout);
    const table = new TableBuilder(
      layout,
      columns,
      new CellParser(style, layout.delimiter),
      { emptyRows, totals },
      wanted ? [] : [...layout.unused],
    );
    while (!reader.isAtEnd) table.add(yield* reader.next(layout.delimiter));
    return {
      view: yield* table.finish(),
      names: columns.flatMap((column) => layout.names?.[column] ?? []),
    };
  });
  const values = wrap(view);
  view.storage.dispose();
  return { values, columns: names };
}) as <D extends Exclude<DType, ComplexDType> = 'float64'>(
  path: Path,
  options?: LoadCsvOptions<D>,
) => Promise<CsvTable<NoInfer<D>>>;
