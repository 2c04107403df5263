/** Random inputs, made once, shared between cells, and passed to the peers as files. */

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as nd from 'stridewise';

/**
 * @typedef {object} InputSpec
 * @property {number[]} shape
 * @property {nd.DType} [dtype] Default: the cell's.
 * @property {string} [layout] A key of `LAYOUTS`. Default: C.
 * @property {[number, number]} [range] Half-open, of uniform values.
 * @property {(random: any) => nd.NDArray} [make] Turns the random array into another of its shape,
 *   such as a sorted one. Its source text identifies it, so it must not depend on other variables.
 */

/** @typedef {{ file: string, dtype: nd.DType, shape: number[], view: string }} PeerInput */

/**
 * @typedef {object} Layout
 * @property {(shape: number[]) => number[]} base The shape of the packed array under the view.
 * @property {(x: any) => nd.NDArray} view
 * @property {string} python
 */

/** @type {(change: (length: number) => number) => Layout['base']} */
const withLastAxis = (change) => (shape) => [...shape.slice(0, -1), change(shape.at(-1) ?? 1)];

/** @type {Record<string, Layout>} */
export const LAYOUTS = {
  C: { base: (shape) => shape, view: (x) => x, python: 'x' },
  F: { base: (shape) => [...shape].reverse(), view: (x) => x.T, python: 'x.T' },
  reversed: { base: (shape) => shape, view: (x) => x.get('..., ::-1'), python: 'x[..., ::-1]' },
  stepped: {
    base: withLastAxis((n) => 2 * n),
    view: (x) => x.get('..., ::2'),
    python: 'x[..., ::2]',
  },
  offset: { base: withLastAxis((n) => n + 1), view: (x) => x.get('..., 1:'), python: 'x[..., 1:]' },
};

/** Longer inputs repeat, since drawing and passing them would take longer than timing them. */
const PERIOD = 12_000_017;

const directory = mkdtempSync(join(tmpdir(), 'stridewise-sweep-'));
process.once('exit', () => rmSync(directory, { recursive: true, force: true }));

/** @type {Map<string, { values: nd.NDArray, file: string }>} */
const made = new Map();
let filesWritten = 0;

/**
 * @param {import('./cells.mjs').Cell} cell
 * @returns {{ ours: Record<string, nd.NDArray>, theirs: Record<string, PeerInput> }}
 */
export function inputsOf(cell) {
  /** @type {ReturnType<typeof inputsOf>} */
  const inputs = { ours: {}, theirs: {} };
  for (const [seed, [name, spec]] of Object.entries(cell.inputs).entries()) {
    const { dtype = cell.dtype, layout = 'C', range = defaultRange(dtype), make } = spec;
    const arrangement = LAYOUTS[layout];
    if (!arrangement) throw new Error(`no layout "${layout}"`);
    const shape = arrangement.base(spec.shape);
    const key = [seed, dtype, range, make ? [shape, make] : sizeOf(shape)].join();
    const base = made.get(key) ?? create(seed, dtype, range, shape, make);
    made.set(key, base);
    inputs.ours[name] = arrangement.view(base.values.reshape(shape));
    inputs.theirs[name] = {
      file: base.file,
      dtype: base.values.dtype,
      shape,
      view: arrangement.python,
    };
  }
  return inputs;
}

/** @returns {void} */
export function releaseInputs() {
  for (const { values, file } of made.values()) {
    values.dispose();
    rmSync(file);
  }
  made.clear();
}

/** @type {(shape: number[]) => number} */
const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);

/** @type {(dtype: nd.DType) => [number, number]} */
function defaultRange(dtype) {
  if (dtype === 'bool') return [0, 2];
  if (dtype.startsWith('uint')) return [0, 200];
  return dtype.startsWith('int') ? [-100, 100] : [-1, 1];
}

/**
 * @param {number} seed
 * @param {nd.DType} dtype
 * @param {[number, number]} range
 * @param {number[]} shape
 * @param {InputSpec['make']} make
 * @returns {{ values: nd.NDArray, file: string }}
 */
function create(seed, dtype, range, shape, make) {
  const size = sizeOf(shape);
  const file = join(directory, String(filesWritten++));
  const values = nd.scope(() => {
    const random = draw(seed, dtype, range, make ? size : Math.min(size, PERIOD));
    const period = make ? make(random.reshape(shape)).flatten() : random;
    writeFileSync(file, period.toTypedArray());
    if (period.size === size) return period;
    return nd.tile(period, [Math.ceil(size / PERIOD)]).get(`:${size}`);
  });
  return { values: nd.keep(values), file };
}

/** @type {(seed: number, dtype: nd.DType, range: [number, number], size: number) => nd.NDArray} */
function draw(seed, dtype, [low, high], size) {
  const rng = nd.random.defaultRng(seed);
  const uniform = () => rng.uniform(low, high, [size]);
  if (dtype.startsWith('complex')) {
    return nd.add(uniform(), nd.multiply(uniform(), { re: 0, im: 1 })).astype(dtype);
  }
  return (dtype.includes('float') ? uniform() : nd.floor(uniform())).astype(dtype);
}
