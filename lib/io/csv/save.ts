import { extname, resolve } from 'node:path';
import type { Scalar } from '../../../types/dtype.js';
import type { Path } from '../../../types/platform.js';
import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import type { ArrayLike } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { readOptions, toChoice, toStrings } from '../../ops/arguments.js';
import { toView } from '../../ops/convert.js';
import { FLOAT_FORMATS, roundTo } from '../../ops/print/digits.js';
import { readValues } from '../../ops/read.js';
import type { ProgressOptions } from '../options.js';
import { borrow, slicesOf } from '../pieces.js';
import { replaceFile } from '../sink.js';
import { toPath } from '../source.js';
import { asyncOp, Progress } from '../task.js';
import { quoteName } from './names.js';
import { toDelimiter } from './rows.js';

export interface SaveCsvOptions extends ProgressOptions {
  /** A name for each column. Without any, the file has no header. */
  columns?: readonly string[];
  /** By default a tab for a .tsv path, a semicolon with decimal commas, and otherwise a comma. */
  delimiter?: string;
  /** A point by default. */
  decimal?: '.' | ',';
}

const CELLS_PER_PIECE = 2 ** 13;
/** The powers of ten whose product with any float32 is exact in float64. */
const EXACT_SCALES = Array.from({ length: 13 }, (_, power) => Number(`1e${power}`));

/** Digits that read back as the same value of `dtype`. */
function formatCell(value: Scalar, dtype: DTypeInfo): string {
  if (typeof value !== 'number') return String(typeof value === 'boolean' ? Number(value) : value);
  if (Object.is(value, -0)) return '-0';
  if (dtype.kind !== 'float' || !Number.isFinite(value) || Number.isSafeInteger(value))
    return String(value);
  let shortest = value;
  if (dtype !== dtypes.float64) {
    const format = FLOAT_FORMATS[dtype.name as keyof typeof FLOAT_FORMATS];
    const size = Math.abs(value);
    const exponent = Math.floor(Math.log10(size));
    for (let digits = dtype.itemSize === 2 ? 2 : 6; digits <= 9; digits++) {
      const scale = EXACT_SCALES[digits - 1 - exponent];
      shortest = scale ? Math.round(size * scale) / scale : Number(size.toPrecision(digits));
      const readBack = dtype === dtypes.float32 ? Math.fround(shortest) : roundTo(shortest, format);
      if (readBack === size) break;
    }
    shortest *= Math.sign(value);
  }
  // Padded with zeros, a large float would pass for an exact integer.
  return Math.abs(shortest) > Number.MAX_SAFE_INTEGER ? shortest.toExponential() : String(shortest);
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
 * that a spreadsheet would run as a formula gets an apostrophe, which `loadCsv` removes.
 * @example await nd.saveCsv('points.csv', [[1, 2.5]], { columns: ['x', 'y'] });
 * require('node:fs').readFileSync('points.csv', 'utf8') // => '"x","y"\n1,2.5\n'
 */
export const saveCsv: (path: Path, x: ArrayLike, options?: SaveCsvOptions) => Promise<void> =
  asyncOp('saveCsv', function* (location, x, options) {
    const given = readOptions(options, ['columns', 'delimiter', 'decimal', 'signal', 'onProgress']);
    const path = resolve(toPath(location));
    const decimal = toChoice(given.decimal, 'decimal', ['.', ','], '.');
    const usual = extname(path).toLowerCase() === '.tsv' ? '\t' : decimal === ',' ? ';' : ',';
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
    try {
      yield* replaceFile(path, progress, function* (sink) {
        yield* sink.write(Buffer.from(header));
        let written = 0;
        for (const slice of slicesOf(table, CELLS_PER_PIECE)) {
          let text = '';
          for (const value of readValues(slice)) {
            text += formatCell(value, dtype) + (++written % width === 0 ? '\n' : delimiter);
          }
          yield* sink.write(Buffer.from(decimal === '.' ? text : text.replaceAll('.', decimal)));
          yield* progress.advance(slice.size * dtype.itemSize);
        }
      });
    } finally {
      table.storage.dispose();
    }
  });
