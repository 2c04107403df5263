import { resolve } from 'node:path';
import type { Path } from '../../../types/platform.js';
import { dtypes } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import type { ArrayLike } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { readOptions, toChoice, toStrings } from '../../ops/support/arguments.js';
import { toView } from '../../ops/support/convert.js';
import { readValues } from '../../ops/support/read.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import type { ProgressOptions } from '../options.js';
import { borrow, slicesOf } from '../pieces.js';
import { replaceFile } from '../replace.js';
import { toPath } from '../source.js';
import { asyncOp, Progress, type Task } from '../task.js';
import { type Write, writeGzip } from './gzip.js';
import { quoteName } from './names.js';
import { toDelimiter } from './rows.js';

export interface SaveCsvOptions extends ProgressOptions {
  /** A name for each column. @default No header */
  columns?: readonly string[];
  /**
   * The character between cells.
   * @default A tab for a .tsv or .tsv.gz path, a semicolon with decimal commas, or else a comma
   */
  delimiter?: string;
  /** The decimal mark. @default '.' */
  decimal?: '.' | ',';
}

const WRITE_CELLS = kernel<{ column: number; width: number; mark: number; delimiter: number[] }>(
  'writeCells',
);

const CELLS_PER_PIECE = 2 ** 14;
/** `kLongestCell` in native/kernels/io/csv_write.cpp. */
const LONGEST_CELL = 32;

/** The text of a slice of the table, which starts at its cell `first`. */
function format(
  slice: View,
  first: number,
  width: number,
  delimiter: string,
  mark: string,
): Buffer {
  const text = allocate([slice.size * LONGEST_CELL], dtypes.uint8);
  const length = allocate([], dtypes.float64);
  emit(WRITE_CELLS, [text, length], [slice], {
    column: first % width,
    width,
    mark: mark.charCodeAt(0),
    delimiter: [...Buffer.from(delimiter)],
  });
  return Buffer.from(text.storage.readableBytes(0, readValues(length)[0] as number));
}

function toTable(x: unknown): View {
  const view = toView(x);
  if (view.dtype.kind === 'complex') fail('ERR_ND_DTYPE', 'CSV holds no complex numbers');
  if (view.rank === 1) return view.withNewAxes([1]);
  if (view.rank === 2 && (view.shape[1] > 0 || view.shape[0] === 0)) return view;
  return fail(
    'ERR_ND_SHAPE',
    `needs one or two axes and a column, got shape ${showShape(view.shape)}`,
  );
}

function headerOf(columns: string[], width: number, delimiter: string): string {
  if (columns.length === 0) return '';
  if (columns.length !== width)
    fail('ERR_ND_SHAPE', `${columns.length} names for ${width} columns`);
  if (
    columns.every((name) => name.trim() === '') ||
    columns.some((name) => /[\0\uFFFD\p{Surrogate}]/u.test(name))
  ) {
    fail('ERR_ND_VALUE', `the names ${show(columns)} are all blank, or not valid text`);
  }
  return `${columns.map(quoteName).join(delimiter)}\n`;
}

/**
 * Writes an array of one or two axes as CSV or TSV, with digits that read back exactly. A name
 * that a spreadsheet would run as a formula gets an apostrophe, which `loadCsv` removes. A path
 * that ends in .gz is compressed with gzip.
 * @example await nd.saveCsv('points.csv', [[1, 2.5]], { columns: ['x', 'y'] });
 * require('node:fs').readFileSync('points.csv', 'utf8') // => '"x","y"\n1,2.5\n'
 */
export const saveCsv: (path: Path, x: ArrayLike, options?: SaveCsvOptions) => Promise<void> =
  asyncOp('saveCsv', function* (location, x, options) {
    const given = readOptions(options, ['columns', 'delimiter', 'decimal', 'signal', 'onProgress']);
    const path = resolve(toPath(location));
    const decimal = toChoice(given.decimal, 'decimal', ['.', ','], '.');
    const usual = /\.tsv(?:\.gz)?$/i.test(path) ? '\t' : decimal === ',' ? ';' : ',';
    const delimiter = toDelimiter(given.delimiter) ?? usual;
    if (delimiter === decimal) fail('ERR_ND_ARGUMENT', 'delimiter and decimal must differ');
    const progress = new Progress(given);
    const input = toTable(x);
    const {
      dtype,
      size,
      shape: [, width],
    } = input;
    const header = headerOf(toStrings(given.columns ?? [], 'columns'), width, delimiter);
    progress.total = size * dtype.itemSize;
    const table = borrow(input);
    function* writeTable(write: Write): Task<void> {
      yield* write(Buffer.from(header));
      let written = 0;
      for (const slice of slicesOf(table, CELLS_PER_PIECE)) {
        yield* write(format(slice, written, width, delimiter, decimal));
        written += slice.size;
        yield* progress.advance(slice.size * dtype.itemSize);
      }
    }
    try {
      yield* replaceFile(path, progress, (sink) =>
        /\.gz$/i.test(path)
          ? writeGzip(sink, writeTable)
          : writeTable((bytes) => sink.write(bytes)),
      );
    } finally {
      table.storage.dispose();
    }
  });
