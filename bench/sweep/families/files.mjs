/** Reading and writing files. Both sides read the same file, from the page cache. */

import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';

/** @typedef {import('../cells.mjs').Job} Job */
/** @typedef {import('../cells.mjs').Point} Point */

const directory = mkdtempSync(join(tmpdir(), 'stridewise-files-'));
process.once('exit', () => rmSync(directory, { recursive: true, force: true }));

/** @type {(point: Point, extension: string) => string} */
const pathOf = ({ op, dtype, layout, size }, extension) =>
  join(directory, `${[op, dtype, layout, size].join().replace(/\W/g, '-')}.${extension}`);

/** @type {(format: 'npy' | 'npz', compress?: boolean) => (point: Point) => Job} */
const load = (format, compress) => (point) => {
  const path = pathOf(point, format);
  return {
    inputs: { a: { shape: matrix(point.size), layout: point.layout } },
    setup: ({ a }) => {
      if (existsSync(path)) return;
      writeFileSync(
        path,
        format === 'npy' ? nd.encode(a, format) : nd.encode({ a }, format, { compress }),
      );
    },
    ours: () => nd.loadSync(path),
    numpy: `np.load(${JSON.stringify(path)})${format === 'npz' ? "['a']" : ''}`,
  };
};

/**
 * In memory, since `save` waits for the disk and `np.save` does not.
 *
 * @type {(format: 'npy' | 'npz') => (point: Point) => Job}
 */
const encode =
  (format) =>
  ({ size, layout }) => ({
    inputs: { a: { shape: matrix(size), layout } },
    ours: ({ a }) => (format === 'npy' ? nd.encode(a, format) : nd.encode({ a }, format)),
    numpySetup: 'import io',
    numpy: `np.${format === 'npy' ? 'save' : 'savez'}(io.BytesIO(), a)`,
    compare: [],
  });

/**
 * @typedef {object} Table
 * @property {number} columns
 * @property {(value: number) => string} cell
 * @property {string} [delimiter]
 * @property {string} [label] A first column, which is not read.
 */

/** @type {Record<string, Table>} */
const TABLES = {
  'six decimals': { columns: 10, cell: (x) => x.toFixed(6) },
  'every digit, spaces': { columns: 10, cell: (x) => x.toExponential(18), delimiter: ' ' },
  'one column': { columns: 1, cell: (x) => x.toFixed(3) },
  'wide, whole numbers': { columns: 784, cell: (x) => String(Math.floor(Math.abs(x) * 255)) },
  'beside text': { columns: 5, cell: (x) => x.toFixed(4), label: 'north' },
  'beside quoted text': { columns: 5, cell: (x) => x.toFixed(4), label: '"Smith, J"' },
};

/** @type {(table: Table) => (point: Point) => Job} */
const loadCsv =
  ({ columns, cell, delimiter = ',', label }) =>
  (point) => {
    const path = pathOf(point, 'csv');
    const labels = label === undefined ? [] : [label];
    const used = Array.from({ length: columns }, (_, column) => column + labels.length);
    const dtype = /** @type {'float64'} */ (point.dtype);
    const options = { delimiter, header: false, dtype, ...(label && { columns: used }) };
    const extra = label ? `, usecols=[${used}], quotechar='"'` : '';
    return {
      inputs: { a: { shape: matrix(point.size, columns), dtype: 'float64' } },
      setup: ({ a }) => {
        if (existsSync(path)) return;
        /** @type {number[][]} */
        const rows = a.toArray();
        const lines = rows.map((row) => `${[...labels, ...row.map(cell)].join(delimiter)}\n`);
        writeFileSync(path, lines.join(''));
      },
      isAsync: true,
      ours: async () => (await nd.loadCsv(path, options)).values,
      numpy: `np.loadtxt(${JSON.stringify(path)}, '${dtype}', delimiter='${delimiter}', ndmin=2${extra})`,
    };
  };

/** @type {(point: Point) => Job} */
function saveCsv(point) {
  const path = pathOf(point, 'csv');
  const format = { float32: '%.9g', float64: '%.17g' }[String(point.dtype)] ?? '%d';
  return {
    inputs: { a: { shape: matrix(point.size, 10) } },
    isAsync: true,
    ours: ({ a }) => nd.saveCsv(path, a),
    numpy: `np.savetxt(${JSON.stringify(path)}, a, '${format}', ',')`,
    compare: [],
  };
}

const SIZES = [1, 1e4, 1e6];

export default [
  ...grid('load npy', { sizes: [...SIZES, 1e7, 1e8] }, load('npy')),
  ...grid(
    'load npy',
    { dtypes: ['uint8', 'complex128'], layouts: ['F'], sizes: [1e6] },
    load('npy'),
  ),
  ...grid('load npz', { sizes: [...SIZES, 1e7] }, load('npz')),
  ...grid('load deflated npz', { sizes: SIZES }, load('npz', true)),
  ...grid('encode npy', { layouts: ['C', 'F', 'stepped'], sizes: SIZES }, encode('npy')),
  ...grid('encode npz', { sizes: SIZES }, encode('npz')),
  ...Object.entries(TABLES).flatMap(([name, table]) =>
    grid(`loadCsv, ${name}`, { dtypes: ['float64'], sizes: [100, 1e4, 1e5, 1e6] }, loadCsv(table)),
  ),
  ...grid(
    'loadCsv, wide, whole numbers',
    { dtypes: ['uint8', 'int64', 'float32'], sizes: [1e6] },
    loadCsv(TABLES['wide, whole numbers']),
  ),
  ...grid('saveCsv', { dtypes: ['int32', 'float32', 'float64'], sizes: [1e4, 1e5] }, saveCsv),
];
