// The pages of the reference, and which exports each one holds.
import { existsSync } from 'node:fs';
import { fromRoot } from '../support/project.mjs';
import { entries, fileOf } from '../support/public-api.mjs';

/**
 * @typedef {object} Topic
 * @property {string} page The file's name in docs/reference, without its extension.
 * @property {string} title
 * @property {string} summary One sentence, for the index and the top of the page.
 * @property {string} [guide] The page of the manual that explains the topic.
 * @property {string} sources The files and folders of lib/ whose exports it holds.
 * @property {string} [names] Exports that it holds wherever they are declared.
 */

/** @type {Topic[]} */
export const TOPICS = [
  {
    page: 'ndarray',
    title: 'The array class',
    summary: 'Read and write the elements of an `NDArray`, and ask for its shape and dtype.',
    sources: 'core/ndarray',
  },
  {
    page: 'creation',
    title: 'Creating arrays',
    summary: 'Make arrays from values, constants, ranges and grids.',
    sources: 'ops/creation',
    names: 'ascontiguousarray asfortranarray eye identity tri',
  },
  {
    page: 'dtypes',
    title: 'Dtypes and constants',
    summary: 'Convert between dtypes, and ask about their limits and promotion.',
    sources: 'ops/dtypes',
    names: 'astype',
  },
  {
    page: 'shape',
    title: 'Shape and axes',
    summary: 'Reshape, transpose, broadcast, flip and roll.',
    sources: 'ops/shape',
  },
  {
    page: 'joining',
    title: 'Joining and splitting',
    summary: 'Concatenate, stack, split, repeat, pad, insert and delete.',
    sources: 'ops/shape/insert-delete ops/shape/join ops/shape/split',
    names: 'block pad repeat resize tile trimZeros',
  },
  {
    page: 'indexing',
    title: 'Indexing',
    summary: 'Select and scatter by indices or masks, and work on the slices along some axes.',
    sources: 'ops/shape/along-dimension ops/indexing',
    names: 'applyAlongAxis where',
  },
  {
    page: 'diagonals',
    title: 'Diagonals and triangles',
    summary: 'Read, build and replace the diagonals and bands of matrices.',
    sources:
      'ops/shape/diagonal ops/shape/fill-diagonal ops/shape/triangle-indices ops/shape/triangles',
    names: 'trace',
  },
  {
    page: 'arithmetic',
    title: 'Arithmetic',
    summary: 'Add, subtract, multiply, divide, raise and clip, element by element.',
    sources:
      'ops/elementwise/arithmetic ops/elementwise/division ops/elementwise/extrema ops/elementwise/power',
    names:
      'abs absolute clip divmod fabs floatPower fmax fmin gcd lcm negative positive reciprocal sign',
  },
  {
    page: 'math',
    title: 'Math functions',
    summary: 'Roots, logarithms, trigonometry, rounding, special functions and complex parts.',
    guide: 'accuracy',
    sources: 'ops/elementwise',
    names: 'realIfClose',
  },
  {
    page: 'special',
    title: 'Special functions',
    summary: 'Gamma, beta, zeta and Bessel functions, and the tails of distributions.',
    guide: 'special',
    sources: 'special',
    names: 'special.i0e',
  },
  {
    page: 'logic',
    title: 'Comparison and logic',
    summary: 'Compare and test elements, which gives bools, or compare whole arrays.',
    sources: 'ops/elementwise/comparison ops/elementwise/classify ops/reductions/equality',
    names: 'arrayEquiv iscomplex isreal logicalAnd logicalNot logicalOr logicalXor',
  },
  {
    page: 'bitwise',
    title: 'Bitwise operations',
    summary: 'Combine, shift, rotate, count and pack the bits of integers.',
    sources: 'ops/bits ops/elementwise/bitwise',
    names: 'bitwiseInvert bitwiseNot invert',
  },
  {
    page: 'reductions',
    title: 'Reductions',
    summary: 'Sums, products, means and extremes along axes, and running totals.',
    sources: 'ops/indexing/segments ops/reductions',
  },
  {
    page: 'ufuncs',
    title: 'Ufunc methods',
    summary: 'Fold an axis with a binary op, apply it to all pairs, or apply it at indices.',
    sources: 'ops/ufuncs',
  },
  {
    page: 'statistics',
    title: 'Statistics',
    summary: 'Variances, quantiles, histograms and correlation.',
    sources: 'ops/reductions/variance ops/sorting/histogram ops/sorting/quantile',
    names: 'average corrcoef cov histogram2d histogramdd',
  },
  {
    page: 'sorting',
    title: 'Sorting and searching',
    summary: 'Sort, partition, search sorted lists, and treat arrays as sets.',
    sources: 'ops/sorting',
  },
  {
    page: 'products',
    title: 'Products',
    summary: 'Matrix, dot, outer and tensor products.',
    guide: 'linalg',
    sources: 'ops/products',
  },
  {
    page: 'linalg',
    title: 'Linear algebra',
    summary: 'Solve systems, factor matrices, and find norms and eigenvalues.',
    guide: 'linalg',
    sources: 'linalg',
  },
  {
    page: 'polynomials',
    title: 'Polynomials',
    summary: 'Fit, evaluate and combine polynomials, and find their roots.',
    guide: 'polynomials',
    sources: 'polynomial',
  },
  {
    page: 'fft',
    title: 'FFT and sampled data',
    summary: 'Fourier transforms, windows, convolution, interpolation, slopes and integrals.',
    guide: 'fft',
    sources: 'fft ops/signal',
    names: 'interp',
  },
  {
    page: 'filters',
    title: 'Filters',
    summary: 'Design and apply digital filters, and resample.',
    guide: 'filters',
    sources: 'signal/filters',
  },
  {
    page: 'spectra',
    title: 'Spectra, trends and peaks',
    summary: 'Make windows, estimate spectra, remove trends and find peaks.',
    guide: 'spectra',
    sources: 'signal',
  },
  {
    page: 'models',
    title: 'Machine learning',
    summary: 'Activations, softmax, distances and 8-bit quantization.',
    sources: 'ops/elementwise/activations ops/models ops/search',
    names: 'oneHot',
  },
  {
    page: 'nn',
    title: 'Neural networks',
    summary: 'Convolution, pooling, norms, attention, activations and losses.',
    guide: 'nn',
    sources: 'nn',
  },
  {
    page: 'image',
    title: 'Images',
    summary: 'Resize, warp, filter and colour images, label regions, and suppress boxes.',
    guide: 'image',
    sources: 'image',
  },
  {
    page: 'random',
    title: 'Random numbers',
    summary: 'Draw from distributions, shuffle and sample.',
    guide: 'random',
    sources: 'random',
  },
  {
    page: 'files',
    title: 'Files',
    summary: 'Load and save .npy, .npz, safetensors and CSV.',
    guide: 'files',
    sources: 'io',
  },
  {
    page: 'interop',
    title: 'Other libraries and workers',
    summary: 'Pass arrays to and from Arrow, ONNX Runtime, the ndarray package and workers.',
    guide: 'interop',
    sources: 'io/interop',
  },
  {
    page: 'memory',
    title: 'Memory',
    summary: 'Release arrays early, and see what is held or shared.',
    guide: 'memory',
    sources: 'ops/memory',
  },
  {
    page: 'compile',
    title: 'Compile and offload',
    summary: 'Fuse a function into one native call, or run it off the main thread.',
    guide: 'compile-offload',
    sources: 'transforms',
  },
  {
    page: 'training',
    title: 'Derivatives and training',
    summary: 'Take gradients, map a function over a batch, and optimise.',
    guide: 'training',
    sources: 'batching derivatives',
  },
  {
    page: 'optimization',
    title: 'Optimisers and fitting',
    summary: 'Update parameters from their gradients, minimise a function, and fit a curve.',
    guide: 'optimization',
    sources: 'optim optimize',
  },
  {
    page: 'testing',
    title: 'Checks and tests',
    summary: 'Check the dtype and shape of an input, and assert on arrays in your own tests.',
    guide: 'testing-your-code',
    sources: 'ops/values/expect testing',
  },
  {
    page: 'settings',
    title: 'Settings',
    summary: 'Set the number of threads and how arrays print, and see what the kernels run on.',
    guide: 'performance',
    sources: 'ops/settings ops/values/print',
  },
];

/** @param {'sources' | 'names'} column */
const topicsBy = (column) =>
  new Map(TOPICS.flatMap((topic) => topic[column]?.split(' ').map((key) => [key, topic]) ?? []));

const [bySource, byName] = [topicsBy('sources'), topicsBy('names')];

// The exports of a file that moved could otherwise slip, unnoticed, into the topic of its folder.
const isInLib = (/** @type {string} */ source) =>
  [source, `${source}.ts`].some((path) => existsSync(fromRoot('lib', path)));
const stale = [
  ...[...bySource.keys()].filter((source) => !isInLib(source)),
  ...[...byName.keys()].filter((name) => !entries.some((entry) => entry.name === name)),
];
if (stale.length > 0) throw new Error(`TOPICS lists what does not exist: ${stale.join(', ')}`);

/**
 * The topic that names an export, or else the one that lists its file or its nearest folder.
 * @param {import('../support/public-api.mjs').Entry} entry
 * @returns {Topic}
 */
export function topicOf({ name, symbol }) {
  const [declaration] = /** @type {import('typescript').Declaration[]} */ (symbol.declarations);
  const file = fileOf(declaration).replace(/^lib\/|\.d\.ts$/g, '');
  const parts = file.split('/');
  let topic = byName.get(name);
  for (; !topic && parts.length > 0; parts.pop()) topic = bySource.get(parts.join('/'));
  if (topic) return topic;
  throw new Error(`${name}, from lib/${file}.ts, has no topic in scripts/reference/topics.mjs`);
}
