import { TextDecoder } from 'node:util';
import type { ComplexDType, DType } from '../../../types/dtype.js';
import type { Path } from '../../../types/platform.js';
import { toOptionalDType } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import {
  readOptions,
  toBoolean,
  toChoice,
  toCount,
  toStrings,
} from '../../ops/support/arguments.js';
import type { ProgressOptions } from '../options.js';
import { toPath, withFile } from '../source.js';
import { asyncOp, Progress } from '../task.js';
import { CellParser, type NumberStyle } from './cells.js';
import { chooseColumns, toColumns } from './columns.js';
import { toCommentMark } from './comments.js';
import { ContentReader } from './gzip.js';
import { findLayout } from './layout.js';
import { LineReader } from './lines.js';
import { toDelimiter } from './rows.js';
import { TableBuilder } from './table.js';

export interface LoadCsvOptions<D extends DType = DType> extends ProgressOptions {
  /** The columns to read, by name or by index. @default All of them */
  columns?: readonly (string | number)[];
  /** The dtype of the values. A cell that it cannot hold throws. @default 'float64' */
  dtype?: D;
  /**
   * The character between cells, where `' '` is any run of spaces and tabs.
   * @default A comma, semicolon, tab, bar or run of spaces, whichever the file uses
   */
  delimiter?: string;
  /** The decimal mark. @default The one that the file uses */
  decimal?: '.' | ',';
  /** What separates groups of three digits. @default None */
  thousands?: ',' | '.' | ' ' | "'";
  /**
   * The mark that starts a comment, or false for none.
   * @default The mark `#`, except where it may be part of a text cell, as in `#ff0000`
   */
  comments?: string | false;
  /** The number of lines above the table, comments included. @default A title is recognised */
  skipRows?: number;
  /** Whether the table starts with names. @default Recognised from the file */
  header?: boolean;
  /**
   * More spellings of a missing value, such as `'?'`.
   * @default Only the usual ones, such as `NA`
   */
  missing?: readonly string[];
  /** Whether a row of only empty cells is left out or is NaN. @default Such a row throws if data follows */
  emptyRows?: 'skip' | 'nan';
  /** Whether a row labelled Total is left out or read. @default Such a row throws */
  totals?: 'skip' | 'keep';
  /** The text's encoding, as a label for TextDecoder. @default 'utf-8' */
  encoding?: string;
}

/** What `loadCsv` returns. */
export interface CsvTable<D extends DType = DType> {
  /** The numbers, with shape `[rows, columns]`. */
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
  'comments',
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

function toDecoder(encoding: unknown): TextDecoder {
  try {
    if (encoding === undefined || typeof encoding === 'string') return new TextDecoder(encoding);
  } catch {
    // Reported below.
  }
  return fail('ERR_ND_ARGUMENT', `${show(encoding)} is not an encoding that TextDecoder knows`);
}

/**
 * Reads a table of numbers from a CSV or TSV file, or one that `np.savetxt` wrote, gzipped or not.
 * It recognises the header, a title above it, `#` comments, the delimiter and the decimal mark;
 * empty cells and NA are NaN. What it cannot be sure of throws, with the line, the column and the
 * option to set.
 * @example require('node:fs').writeFileSync('prices.csv', 'low;high\n1,5;NA\n');
 * await nd.loadCsv('prices.csv') // => { values: [[1.5, NaN]], columns: ['low', 'high'] }
 */
export const loadCsv = asyncOp('loadCsv', function* (location: unknown, options?: LoadCsvOptions) {
  const given = readOptions(options, OPTIONS);
  const path = toPath(location);
  const style = toStyle(given);
  const wanted = toColumns(given.columns);
  const byName = wanted?.some((column) => typeof column === 'string') || undefined;
  const delimiter = toDelimiter(given.delimiter);
  const hints = {
    delimiter,
    decimal: style.decimal,
    thousands: style.thousands,
    commentMark: toCommentMark(given.comments, delimiter),
    isMarkGiven: given.comments !== undefined,
    columns: wanted,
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
    const content = new ContentReader(source, progress);
    try {
      const reader = new LineReader(content, decoder);
      const start = yield* reader.start(skipRows, hints.commentMark);
      const layout = findLayout(start, reader.newline, reader.line, hints);
      const columns = chooseColumns(wanted, layout);
      const table = new TableBuilder(
        layout,
        columns,
        new CellParser(style, layout.delimiter),
        { emptyRows, totals },
        wanted ? [] : [...layout.unused],
      );
      while (!reader.isAtEnd) table.add(yield* reader.next(layout.delimiter, layout.commentRule));
      return {
        view: yield* table.finish(),
        names: columns.flatMap((column) => layout.names?.[column] ?? []),
      };
    } finally {
      content.close();
    }
  });
  const values = wrap(view);
  view.storage.dispose();
  return { values, columns: names };
}) as <D extends Exclude<DType, ComplexDType> = 'float64'>(
  path: Path,
  options?: LoadCsvOptions<D>,
) => Promise<CsvTable<NoInfer<D>>>;
