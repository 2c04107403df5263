/** One cheap op over every kind of layout and broadcast, and ops of three operands. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';
import { WIDTHS } from '../dtypes.mjs';

/** @typedef {import('../inputs.mjs').InputSpec} InputSpec */

/** @type {(shapeOf: (size: number) => number[], other: (shape: number[]) => Partial<InputSpec>, layout?: string) => (size: number) => Record<string, InputSpec>} */
const pair =
  (shapeOf, other, layout = 'C') =>
  (size) => {
    const shape = shapeOf(size);
    return { a: { shape, layout }, b: { shape, ...other(shape) } };
  };
/** @type {(columns: number) => (size: number) => number[]} */
const rowsOf = (columns) => (size) => matrix(size, columns);
/** @type {(shape: number[]) => InputSpec} */
const row = (shape) => ({ shape: shape.slice(-1) });
/** @type {(shape: number[]) => InputSpec} */
const column = (shape) => ({ shape: [...shape.slice(0, -1), 1] });

/** @type {Record<string, (size: number) => Record<string, InputSpec>>} */
const OPERANDS = {
  row: pair(matrix, row),
  column: pair(matrix, column),
  'row of 3': pair(rowsOf(3), row),
  'column by 3': pair(rowsOf(3), column),
  'row of 50': pair(rowsOf(50), row),
  'column by 50': pair(rowsOf(50), column),
  'middle axis': pair(
    (n) => [...matrix(n / 5, 7), 5],
    ([length = 1]) => ({ shape: [length, 1, 5] }),
  ),
  outer: (size) => ({ a: column(matrix(size)), b: row(matrix(size)) }),
  'one F': pair(matrix, () => ({ layout: 'F' })),
  'both F': pair(matrix, () => ({ layout: 'F' }), 'F'),
  reversed: pair(matrix, () => ({ layout: 'reversed' })),
  stepped: pair(matrix, () => ({ layout: 'stepped' }), 'stepped'),
  offset: pair(matrix, () => ({ layout: 'offset' }), 'offset'),
  'offset rows of 3': pair(rowsOf(3), () => ({ layout: 'offset' })),
  'with bool': pair(matrix, () => ({ dtype: 'bool' })),
};

/** @type {(point: import('../cells.mjs').Point) => import('../cells.mjs').Job} */
const add = ({ layout, size }) => ({
  inputs: OPERANDS[layout]?.(size) ?? {},
  ours: ({ a, b }) => nd.add(a, b),
  // Our results are C-ordered, so the peers' must be.
  numpy: layout === 'both F' ? 'np.add(a, b, order="C")' : 'a + b',
  torch: layout === 'both F' ? '(a + b).contiguous()' : 'a + b',
});

const layouts = Object.keys(OPERANDS);
/** @type {import('stridewise').DType[]} */
const dtypes = [...WIDTHS, 'float16'];

export default [
  ...grid('add', { layouts, sizes: [10, 1e3, 1e4, 1e6] }, add),
  ...grid('add', { dtypes, layouts, sizes: [1e5] }, add),
  ...grid('add', { layouts: ['column', 'one F'], sizes: [1e7] }, add),
  ...grid('add', { dtypes: ['uint8'], layouts: ['column', 'row of 3'], sizes: [1e7, 1e8] }, add),
  ...grid(
    'add in place',
    { layouts: ['C', 'F', 'stepped'], sizes: [10, 1e3, 1e5, 1e6] },
    ({ layout, size }) => ({
      inputs: {
        a: { shape: matrix(size), layout, range: [0, 1] },
        b: { shape: matrix(size), layout },
      },
      ours: ({ a, b }) => nd.add(a, b, { out: a }),
      numpy: 'np.add(a, b, out=a)',
      torch: 'a.add_(b)',
      tolerance: Infinity,
    }),
  ),
  ...[{ sizes: [1, 1e3, 1e6] }, { dtypes, sizes: [1e5] }].flatMap((axes) => [
    ...grid('where', axes, ({ size }) => ({
      inputs: { a: { shape: [size] }, b: { shape: [size] }, c: { shape: [size], dtype: 'bool' } },
      ours: ({ a, b, c }) => nd.where(c, a, b),
      numpy: 'np.where(c, a, b)',
      torch: 'torch.where(c, a, b)',
    })),
    ...grid('clip', axes, ({ size }) => ({
      inputs: { a: { shape: [size] } },
      ours: ({ a }) => nd.clip(a, 0, 1),
      numpy: 'a.clip(0, 1)',
      torch: 'a.clamp(0, 1)',
    })),
  ]),
];
