/** The inputs that each program is timed on. A program is a pair of files, in Python and ported. */

/** @typedef {import('../harness/inputs.mjs').InputSpec} InputSpec */

/** @type {(shape: number[], range?: [number, number]) => InputSpec} */
const floats = (shape, range) => ({ shape, dtype: 'float64', range });

/** @type {(length: number, range: [number, number]) => InputSpec} */
const integers = (length, range) => ({ shape: [length], dtype: 'int64', range });

/** @type {(count: number) => Record<string, InputSpec>} */
const bodies = (count) => ({
  position: floats([count, 3]),
  velocity: floats([count, 3]),
  mass: floats([count], [0.1, 1]),
});

/**
 * @param {import('../harness/groups.mjs').Pick} pick
 * @returns {import('../harness/programs.mjs').Case[]}
 */
export function listCases(pick) {
  const dish = pick([100, 100], [93, 111]);
  const unknowns = pick(1500, 1433);
  const chain = [pick(5000, 5471)];
  const states = pick(40, 37);
  const items = pick(500, 463);
  const sparseRows = pick(2000, 2141);
  const [pages, links] = pick([10_000, 100_000], [9311, 108_301]);
  const [samples, features, hidden] = pick([2000, 64, 128], [1871, 71, 117]);
  return [
    {
      name: '2-D heat stencil',
      file: 'heat-2d',
      inputs: { start: floats(pick([400, 400], [379, 431])) },
      iterations: 30,
    },
    {
      name: '3-D wave stencil',
      file: 'wave-3d',
      inputs: { start: floats(pick([64, 64, 64], [59, 71, 61])) },
      iterations: 10,
    },
    {
      name: 'fluid in a box',
      file: 'fluid',
      inputs: { start: floats(pick([64, 64], [59, 71])) },
      iterations: 40,
    },
    {
      name: 'reaction and diffusion',
      file: 'reaction-diffusion',
      inputs: { u: floats(dish, [0.5, 1]), v: floats(dish, [0, 0.5]) },
      iterations: 80,
    },
    {
      name: 'Game of Life',
      file: 'life',
      inputs: { start: { shape: pick([256, 256], [241, 277]), dtype: 'bool' } },
      iterations: 100,
    },
    { name: 'n-body, 50 bodies', file: 'n-body', inputs: bodies(pick(50, 53)), iterations: 100 },
    { name: 'n-body, 500 bodies', file: 'n-body', inputs: bodies(pick(500, 471)), iterations: 3 },
    {
      name: 'pendulums by Runge-Kutta',
      file: 'pendulums',
      inputs: { state: floats([2, pick(500, 547)]) },
      iterations: 200,
    },
    {
      name: 'Mandelbrot with masks',
      file: 'mandelbrot',
      inputs: { x: floats([pick(300, 317)], [-2, 1]), y: floats([pick(200, 191)]) },
      iterations: 40,
    },
    { name: 'LU by rows', file: 'lu', inputs: { matrix: floats(pick([100, 100], [107, 107])) } },
    {
      name: 'triangular solve',
      file: 'triangular-solve',
      inputs: {
        lower: { shape: [unknowns, unknowns], dtype: 'float64', diagonal: unknowns },
        b: floats([unknowns]),
      },
    },
    {
      name: 'Gram-Schmidt',
      file: 'gram-schmidt',
      inputs: { matrix: floats(pick([300, 120], [283, 127])) },
    },
    {
      name: 'conjugate gradients',
      file: 'conjugate-gradient',
      inputs: { b: floats([pick(8000, 7369)]) },
      iterations: 200,
    },
    {
      name: 'tridiagonal solve',
      file: 'tridiagonal',
      inputs: {
        below: floats(chain),
        diagonal: floats(chain, [3, 4]),
        above: floats(chain),
        b: floats(chain),
      },
    },
    {
      name: 'Viterbi',
      file: 'viterbi',
      inputs: {
        transition: floats([states, states], [-5, 0]),
        emission: floats([pick(1000, 1093), states], [-5, 0]),
      },
    },
    {
      name: 'knapsack',
      file: 'knapsack',
      inputs: { weights: integers(items, [1, 200]), values: floats([items], [1, 100]) },
    },
    { name: 'Kalman filter', file: 'kalman', inputs: { readings: floats([pick(500, 541), 2]) } },
    {
      name: 'Floyd-Warshall',
      file: 'floyd-warshall',
      inputs: { distance: floats(pick([200, 200], [211, 211]), [1, 100]) },
    },
    {
      name: 'CSR rows',
      file: 'csr-rows',
      inputs: {
        lengths: integers(sparseRows, [1, 40]),
        columns: integers(40 * sparseRows, [0, sparseRows]),
        values: floats([40 * sparseRows]),
        x: floats([sparseRows]),
      },
    },
    {
      name: 'PageRank',
      file: 'pagerank',
      inputs: { sources: integers(links, [0, pages]), targets: integers(links, [0, pages]) },
      iterations: 30,
    },
    {
      name: 'k-means',
      file: 'k-means',
      inputs: { points: floats(pick([5000, 8], [5381, 7])) },
      iterations: 10,
    },
    {
      name: 'MLP training',
      file: 'mlp',
      inputs: {
        x: floats([samples, features]),
        labels: integers(samples, [0, 10]),
        w1: floats([features, hidden], [-0.1, 0.1]),
        w2: floats([hidden, 10], [-0.1, 0.1]),
      },
      iterations: 100,
    },
    {
      name: 'barrier option',
      file: 'barrier-option',
      inputs: { shocks: floats(pick([60, 50_000], [57, 53_117])) },
    },
    {
      name: 'edges in video frames',
      file: 'edges',
      inputs: { frames: { shape: pick([4, 480, 640, 3], [4, 457, 683, 3]), dtype: 'uint8' } },
    },
  ];
}
