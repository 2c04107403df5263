// Which file of dist/ each module of lib/ goes to. docs/architecture.md, under "Loading", says why.

/** The part that loads with the package. */
export const CORE = 'core';

/** @type {(folder: string, names: string) => string[]} */
const inside = (folder, names) => names.split(/\s+/).map((name) => `${folder}/${name}.ts`);

/**
 * The parts that load when one of their functions is first called, with their folders or files. A
 * module that two parts need goes to the earlier one, which the later then loads.
 */
const LAZY_PARTS = {
  support: [
    ...inside('lib/primitives/support', 'panels rows'),
    ...inside(
      'lib/ops/support',
      'callbacks casts common-dtype cycled divisors lists open-grid slice-along steps',
    ),
    'lib/runtime/async-op.ts',
  ],
  print: ['lib/ops/values/print/'],
  indexing: inside(
    'lib/ops/indexing',
    'coordinates ix nonzero one-hot piecewise put scatter segments select',
  ),
  shape: inside(
    'lib/ops/shape',
    'block pad pad-borders repeat resize sliding-window split tile trim-zeros',
  ),
  matrices: [
    ...inside('lib/ops/shape', 'diagonal fill-diagonal triangle-indices triangles'),
    'lib/ops/reductions/trace.ts',
    ...inside('lib/ops/products', 'cross matvec outer'),
  ],
  grids: inside('lib/ops/creation', 'grid-ranges grids log-ranges meshgrid'),
  dtypes: inside('lib/ops/dtypes', 'casting limits min-scalar-type'),
  lanes: inside('lib/ops/shape', 'along-dimension apply-along-axis insert-delete'),
  sorting: inside('lib/ops/sorting', 'search sort top-k'),
  statistics: [
    'lib/ops/sorting/',
    'lib/ops/products/covariance.ts',
    ...inside('lib/ops/reductions', 'apply-over-axes average'),
  ],
  ufuncs: ['lib/ops/ufuncs/'],
  einsum: ['lib/ops/products/einsum.ts'],
  bits: ['lib/ops/bits/'],
  sequences: ['lib/ops/signal/'],
  models: ['lib/ops/models/', 'lib/ops/search/'],
  special: [
    'lib/special/',
    ...inside('lib/ops/elementwise', 'bessel float-function float-parts float-power sinc'),
    'lib/ops/reductions/real-if-close.ts',
  ],
  linalg: ['lib/linalg/'],
  fft: ['lib/fft/'],
  polynomial: ['lib/polynomial/'],
  signal: ['lib/signal/'],
  random: inside('lib/random', 'bytes distributions sampling seed state vectors'),
  multivariate: ['lib/random/'],
  nn: ['lib/nn/'],
  image: ['lib/image/'],
  testing: ['lib/testing/', 'lib/ops/values/expect.ts', 'lib/ops/memory/shares-memory.ts'],
  transforms: ['lib/transforms/'],
  batching: ['lib/batching/', 'lib/ops/support/trees.ts'],
  derivatives: ['lib/derivatives/'],
  optim: ['lib/optim/'],
  optimize: ['lib/optimize/'],
  interop: ['lib/io/interop/'],
  io: ['lib/io/'],
};

/**
 * Modules of the core that take only functions from the lazy parts, and call none while loading. So
 * they can be given stubs.
 */
const GATEWAY = /\/(index|methods|members|random\/generator)\.ts$/;

/**
 * @typedef {object} Module
 * @property {string[]} imports The modules of lib/ that it imports.
 * @property {string[]} exports
 */

/** @param {string} file */
function lazyPartOf(file) {
  const holds = (/** @type {string[]} */ paths) => paths.some((path) => file.startsWith(path));
  return GATEWAY.test(file) ? undefined : Object.entries(LAZY_PARTS).find(([, x]) => holds(x))?.[0];
}

/**
 * The part of each module, and the modules that the core has stubs for. What the core imports other
 * than through a gateway is in the core, wherever it lies.
 * @param {Map<string, Module>} modules
 * @param {string} entry
 */
export function assignParts(modules, entry) {
  /** @type {Map<string, string>} */
  const parts = new Map();
  /** @type {Set<string>} */
  const postponed = new Set();
  /** @type {(file: string, part: string) => void} */
  const claim = (file, part) => {
    if (parts.has(file)) return;
    parts.set(file, part);
    for (const imported of modules.get(file)?.imports ?? []) {
      if (part === CORE && GATEWAY.test(file) && lazyPartOf(imported)) postponed.add(imported);
      else claim(imported, part);
    }
  };
  claim(entry, CORE);
  for (const part of Object.keys(LAZY_PARTS)) {
    for (const file of modules.keys()) if (lazyPartOf(file) === part) claim(file, part);
  }
  return { parts, postponed: [...postponed].filter((file) => parts.get(file) !== CORE) };
}
