// Stretches a grid over the sizes and layouts at which the loops change their path.
//
// In a grid, argument k varies along axis k of the result alone. Any choice of elements from the
// arguments therefore has a known answer, whatever the shapes they are put in.

import { broadcastPositions, Dense, gather, itemSize, type Shape, sizeOf } from './dense';
import type { Case } from './fixture';
import { randomInts } from './random';
import { runCase, type Variant } from './run';

interface Scenario extends Variant {
  /** The result's shape. */
  shape: Shape;
  /** The arguments' shapes, repeating; the default is the result's. One argument is always full. */
  operands?: Shape[];
}

const flat = (n: number): Scenario => ({ shape: [n], layouts: ['C'] });
const guarded = (n: number): Scenario => ({ shape: [n], layouts: ['offset'], out: 'offset' });
const beside = (shape: Shape, other: Shape): Scenario[] => [
  { shape, operands: [shape, other], layouts: ['C'] },
  { shape, operands: [other, shape], layouts: ['C'] },
];

/** One element short of, at and past a vector of 16, 32 and 64 bytes, and four of the widest. */
function vectorScenarios(size: number): Scenario[] {
  const lanes = [16, 32, 64, 256].map((bytes) => bytes / size);
  const sizes = new Set([1, ...lanes.flatMap((n) => [n - 1, n, n + 1])]);
  return [...[...sizes].map(guarded), ...beside([256 / size + 3], [])];
}

/** Rows are joined below 128 elements, and below 320 bytes of the widest dtype for each step. */
function shortRowScenarios(size: number): Scenario[] {
  const lengths = new Set([2, 3, 4, 7, 127, 128, 320 / size - 1, 320 / size]);
  return [
    ...[...lengths].flatMap((n) => beside([Math.ceil(4200 / n), n], [n])),
    ...[3, 128].flatMap((n) => beside([70, n], [70, 1])),
  ];
}

const BLOCK_SCENARIOS: Scenario[] = [
  ...[512, 1024, 2048, 4096].flatMap((n) => [guarded(n - 1), flat(n), guarded(n + 1)]),
  ...beside([4099], []),
  { shape: [4099], layouts: ['stepped', 'reversed'], out: 'stepped' },
  { shape: [700, 3], layouts: ['padded', 'C'], out: 'padded' },
  {
    shape: [9, 11, 3],
    operands: [
      [9, 11, 3],
      [9, 1, 3],
    ],
    layouts: ['C'],
  },
  // Transposed operands, with partial tiles.
  { shape: [67, 131], layouts: ['F', 'C'] },
  { shape: [131, 67], layouts: ['C', 'F'] },
  { shape: [67, 70], layouts: ['C'], out: 'F' },
];

/** Past the point where costly ops use threads, then past that for cheap ones. */
function threadScenarios(size: number): Scenario[] {
  const n = Math.ceil(1.1e6 / size);
  return [
    flat(16383),
    guarded(40001),
    flat(n + 1),
    beside([Math.ceil(n / 3), 3], [3])[0],
    { shape: [Math.ceil(n / 515), 515], layouts: ['F', 'C'] },
  ];
}

/** A scenario's arguments, and the position in the grid of each element of its result. */
interface Stretched {
  args: Dense[];
  picks: Int32Array;
}

function stretch(grid: Dense[], { shape, operands = [shape] }: Scenario): Stretched {
  const picks = new Int32Array(sizeOf(shape));
  const args = grid.map((values, k) => {
    const own = grid.length === 1 ? shape : operands[k % operands.length];
    const count = sizeOf(values.shape);
    const chosen = randomInts(sizeOf(own), count, picks.length + k);
    const from = broadcastPositions(own, shape);
    for (let i = 0; i < picks.length; i++) picks[i] = picks[i] * count + chosen[from[i]];
    return gather(values, chosen, own);
  });
  return { args, picks };
}

// Ops of a family share their grids. Without this, making inputs would take most of the time.
const stretched = new Map<string, Stretched>();

/** Every `period`-th scenario, starting at a point that moves with `turn`. */
const share = (scenarios: Scenario[], period: number, turn: number) =>
  scenarios.filter((_, i) => (i + turn) % period === 0);

/**
 * Vector tails belong to a kernel, so every grid gets them all. Blocks and threads belong to the
 * loop planner, which all ops share: float32 gets them all, and other dtypes take turns.
 */
export function stretchCase(c: Case, turn: number): void {
  // Other arguments, such as a dtype, follow the arrays.
  const grid = c.args.filter((arg) => arg instanceof Dense);
  const rest = c.args.slice(grid.length);
  const expected = c.expected as Dense;
  const size = itemSize(grid[0].dtype);
  const full = grid.every((x) => x.dtype === 'float32');
  const scenarios = [
    ...vectorScenarios(size),
    ...share(BLOCK_SCENARIOS, full ? 1 : 7, turn),
    ...share(shortRowScenarios(Math.max(size, itemSize(expected.dtype))), full ? 1 : 7, turn),
    ...share(threadScenarios(size + itemSize(expected.dtype)), full ? 1 : 41, turn),
  ];
  const gridKey = grid.map((x) => x.dtype + Buffer.from(x.bytes).toString('base64')).join();
  for (const { shape, operands, layouts, out } of scenarios) {
    const key = `${gridKey} ${JSON.stringify([shape, operands])}`;
    const { args, picks } = stretched.get(key) ?? stretch(grid, { shape, operands, layouts });
    stretched.set(key, { args, picks });
    const variant = { layouts, out: c.out ? out : undefined, method: c.form === 'method' };
    runCase({ ...c, args: [...args, ...rest], expected: gather(expected, picks, shape) }, variant);
  }
}
