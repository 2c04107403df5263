/** Conversions between dtypes, and arrays made from nothing. */

import * as nd from 'stridewise';
import { grid, matrix } from '../cells.mjs';
import { ALL, WIDTHS } from '../dtypes.mjs';

/** @typedef {import('../cells.mjs').Job} Job */
/** @typedef {import('stridewise').DType} DType */

const SIGNLESS = ALL.filter((dtype) => dtype !== 'uint16' && dtype !== 'int8');

const casts = SIGNLESS.flatMap((to) => {
  /** @type {(point: import('../cells.mjs').Point) => Job | undefined} */
  const describe = ({ dtype, layout, size }) =>
    dtype === to
      ? undefined
      : {
          inputs: { a: { shape: matrix(size), layout, range: [0, dtype === 'bool' ? 2 : 100] } },
          ours: ({ a }) => a.astype(to),
          numpy: to === 'bfloat16' ? undefined : `a.astype(np.${to}, order="C")`,
          torch: `a.to(torch.${to}, memory_format=torch.contiguous_format)`,
        };
  const op = `astype ${to}`;
  const large = grid(op, { dtypes: ['uint8'], sizes: to === 'int16' ? [1e7, 1e8] : [] }, describe);
  if (to !== 'float32')
    return [...grid(op, { dtypes: SIGNLESS, sizes: [1e5] }, describe), ...large];
  return [
    ...grid(op, { dtypes: ALL, sizes: [1e5] }, describe),
    ...grid(op, { dtypes: ['uint8', 'float64'], sizes: [1, 1e3, 1e6, 1e7] }, describe),
    ...grid(
      op,
      { dtypes: ['uint8', 'float64'], layouts: ['F', 'stepped'], sizes: [1e5] },
      describe,
    ),
  ];
});

/** @type {Record<string, (size: number) => [(options: { dtype: DType }) => unknown, string]>} */
const MAKERS = {
  zeros: (n) => [(options) => nd.zeros([n], options), `zeros(${n}`],
  empty: (n) => [(options) => nd.empty([n], options), `empty(${n}`],
  full: (n) => [(options) => nd.full([n], 7, options), `full((${n},), 7`],
  arange: (n) => [(options) => nd.arange(0, n, 1, options), `arange(${n}`],
  linspace: (n) => [(options) => nd.linspace(0, 100, n, options), `linspace(0, 100, ${n}`],
  eye: (n) => [(options) => nd.eye(...matrix(n), options), `eye(${matrix(n)}`],
};

const creation = Object.entries(MAKERS).flatMap(([op, maker]) => {
  /** @type {(point: import('../cells.mjs').Point) => Job} */
  const describe = ({ dtype, size }) => {
    const [make, call] = maker(size);
    const options = { dtype };
    return {
      inputs: {},
      ours: () => make(options),
      numpy: `np.${call}, dtype=np.${dtype})`,
      torch: `torch.${call}, dtype=torch.${dtype})`,
      ...(op === 'empty' && { tolerance: Infinity }),
    };
  };
  /** @type {Record<string, DType[]>} */
  const dtypes = { arange: ['int32', 'int64', 'float64'], linspace: ['float64'] };
  return [
    ...grid(op, { sizes: [1, 1e3, 1e5, 1e6, 1e7] }, describe),
    ...grid(op, { dtypes: dtypes[op] ?? WIDTHS, sizes: [1e5] }, describe),
  ];
});

export default [...casts, ...creation];
