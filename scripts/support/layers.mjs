// The direction of imports. docs/architecture.md says what each folder holds.
import path from 'node:path/posix';

/** The families of ops, each of which may build on those before it. */
const FAMILIES = [
  'support',
  'elementwise',
  'bits',
  'creation',
  'indexing',
  'shape',
  'reductions',
  'sorting',
  'products',
  'signal',
  'models',
  'search',
];
const NAMESPACES = ['special', 'linalg', 'fft', 'random', 'nn', 'image'];

/** @type {(folder: string, names: string[]) => string[]} */
const inside = (folder, names) => names.map((name) => `${folder}/${name}`);

/** From the lowest up. A file may import from its own folder and from those before it. */
const LAYERS = [
  'types',
  ...inside('lib', ['core', 'memory', 'runtime']),
  ...inside('lib/primitives', [...FAMILIES, ...NAMESPACES, 'polynomial']),
  ...inside('lib/ops', [...FAMILIES, 'ufuncs', 'dtypes', 'values', 'memory', 'settings']),
  ...inside('lib', [...NAMESPACES, 'polynomial']),
  ...inside('lib/signal', ['spectra', 'filters']),
  ...inside('lib', ['signal', 'io', 'testing']),
  ...inside('lib/transforms', ['graph', 'fusion', 'program', 'trace']),
  'lib/transforms',
  ...inside('lib', ['batching', 'derivatives', 'optim', 'optimize']),
  'lib',
  ...inside('native', ['runtime', 'blas']),
  ...inside('native/kernels', ['support', 'math', 'fft']),
  // A product's epilogue is a fused chain.
  ...inside(
    'native/kernels',
    FAMILIES.slice(1).toSpliced(FAMILIES.indexOf('reductions'), 0, 'fusion'),
  ),
  ...inside('native/kernels', ['special', 'linalg', 'polynomial', 'random', 'nn', 'image', 'io']),
  'native/addon',
];

/** What some files may not import although it lies beneath them. */
const BARRIERS = [
  {
    from: /^lib\/(ops|special|linalg|fft|random|nn|image|polynomial|signal|testing)\//,
    to: /^lib\/(runtime\/(emit|eager|kernel)|primitives\/support\/(define|stack))\.js$/,
    reason: 'an op composes primitives, and neither emits instructions nor sees transforms',
  },
  {
    from: /^lib\/transforms\//,
    to: /^lib\/(?!(core|memory|runtime|transforms|primitives\/support|ops\/support)\/)/,
    reason: 'a transform knows no op by name',
  },
];

/** Only the code that manages memory or runs instructions may ask where a storage's bytes lie. */
const ADDRESS = /\.for(Reading|Writing)\(/;
const KNOWS_ADDRESSES = /^lib\/(memory|runtime|transforms)/;

/** @type {(file: string) => string | undefined} A family's folder may have folders of its own. */
function layerOf(file) {
  const isGroup = (/** @type {string} */ layer) => LAYERS.some((x) => x.startsWith(`${layer}/`));
  return LAYERS.find((layer) =>
    isGroup(layer) ? path.dirname(file) === layer : file.startsWith(`${layer}/`),
  );
}

/** @type {(file: string, text: string) => string[]} */
function importsOf(file, text) {
  if (file.startsWith('native/')) {
    return Array.from(text.matchAll(/^#include "(.+)"/gm), ([, name]) => `native/${name}`);
  }
  const names = Array.from(text.matchAll(/(?:from |import |import\()'(\..+?)'/g), (m) => `${m[1]}`);
  return names.map((name) => path.join(path.dirname(file), name));
}

/**
 * @param {string} file Its path from the project's root, with forward slashes.
 * @param {string} text
 * @returns {string[]} What is wrong with its place or its imports.
 */
export function layerFaults(file, text) {
  const own = layerOf(file);
  if (own === undefined) return [`${file} is in no layer of scripts/support/layers.mjs`];
  if (ADDRESS.test(text) && !KNOWS_ADDRESSES.test(file)) {
    return [`${file} reaches into a storage's bytes: use its read, write or fill`];
  }
  return importsOf(file, text).flatMap((target) => {
    const isAbove = LAYERS.indexOf(layerOf(target) ?? '') > LAYERS.indexOf(own);
    const barrier = BARRIERS.find(({ from, to }) => from.test(file) && to.test(target));
    const reason = isAbove ? `it lies above ${own}` : barrier?.reason;
    return reason === undefined ? [] : [`${file} may not import ${target}: ${reason}`];
  });
}
