/** Arithmetic, comparisons and bitwise ops on packed operands, over dtypes and sizes. */

import * as nd from 'stridewise';
import { grid } from '../cells.mjs';
import { ALL, COMPLEX, FLOATS, INTEGERS, SIGNED } from '../dtypes.mjs';

/** @typedef {import('stridewise').DType[]} DTypes */

/** @type {DTypes} */
const BITS = [...SIGNED, 'uint8'];
const REALS = [...INTEGERS, ...FLOATS];
const ORDERED = [...BITS, ...FLOATS];

/**
 * Each op's dtypes, its NumPy and PyTorch functions, and the range of its second operand.
 *
 * @type {Record<string, [DTypes, string, string, [number, number]?]>}
 */
const OPS = {
  add: [ALL, 'np.add', 'torch.add'],
  multiply: [ALL, 'np.multiply', 'torch.mul'],
  divide: [[...ORDERED, ...COMPLEX], 'np.divide', 'torch.div', [1, 9]],
  floorDivide: [REALS, 'np.floor_divide', 'torch.floor_divide', [1, 9]],
  remainder: [REALS, 'np.remainder', 'torch.remainder', [1, 9]],
  fmod: [ORDERED, 'np.fmod', 'torch.fmod', [1, 9]],
  power: [[...ORDERED, ...COMPLEX], 'np.power', 'torch.pow', [1, 4]],
  maximum: [[...ORDERED, 'bool', 'uint64'], 'np.maximum', 'torch.maximum'],
  fmin: [FLOATS, 'np.fmin', 'torch.fmin'],
  copysign: [FLOATS, 'np.copysign', 'torch.copysign'],
  nextafter: [FLOATS, 'np.nextafter', 'torch.nextafter'],
  heaviside: [FLOATS, 'np.heaviside', 'torch.heaviside'],
  hypot: [FLOATS, 'np.hypot', 'torch.hypot'],
  arctan2: [FLOATS, 'np.arctan2', 'torch.atan2'],
  logaddexp: [FLOATS, 'np.logaddexp', 'torch.logaddexp'],
  xlogy: [FLOATS, 'scipy.special.xlogy', 'torch.xlogy', [1, 9]],
  gcd: [BITS, 'np.gcd', 'torch.gcd'],
  equal: [ALL, 'np.equal', 'torch.eq'],
  less: [[...REALS, 'bool'], 'np.less', 'torch.lt'],
  isclose: [['int32', ...FLOATS, ...COMPLEX], 'np.isclose', 'torch.isclose'],
  logicalAnd: [['bool', 'uint8', 'int64', 'float32'], 'np.logical_and', 'torch.logical_and'],
  bitwiseXor: [['bool', ...BITS], 'np.bitwise_xor', 'torch.bitwise_xor'],
  leftShift: [BITS, 'np.left_shift', 'torch.bitwise_left_shift', [0, 7]],
  rightShift: [BITS, 'np.right_shift', 'torch.bitwise_right_shift', [0, 7]],
};

/** These have paths of their own for a scalar, here or in a peer. */
const WITH_SCALAR = [
  'multiply',
  'divide',
  'floorDivide',
  'remainder',
  'power',
  'less',
  'rightShift',
];

export default Object.entries(OPS).flatMap(([op, [dtypes, numpy, torch, range]]) => {
  const apply = Reflect.get(nd, op);
  /** @type {(point: import('../cells.mjs').Point) => import('../cells.mjs').Job} */
  const describe = ({ dtype, size, layout }) => {
    // PyTorch divides integers into float32, which is half the work.
    const peer = op === 'divide' && dtype.includes('int') ? undefined : torch;
    const a = { shape: [size] };
    if (layout === 'C') {
      const inputs = { a, b: range ? { ...a, range } : a };
      return {
        inputs,
        ours: ({ a, b }) => apply(a, b),
        numpy: `${numpy}(a, b)`,
        torch: peer && `${peer}(a, b)`,
      };
    }
    return {
      inputs: { a },
      ours: ({ a }) => apply(a, 3),
      numpy: `${numpy}(a, 3)`,
      torch: peer && `${peer}(a, 3)`,
    };
  };
  /** @type {DTypes} */
  const usual = [dtypes.includes('float32') ? 'float32' : 'int32'];
  return [
    ...grid(op, { dtypes, sizes: [1e5] }, describe),
    ...grid(op, { dtypes: usual, sizes: [1, 1e3, 1e4] }, describe),
    ...grid(
      op,
      { dtypes: WITH_SCALAR.includes(op) ? dtypes : [], layouts: ['scalar'], sizes: [1e5] },
      describe,
    ),
    ...grid(op, { sizes: ['add', 'less'].includes(op) ? [10, 100, 1e6, 1e7] : [] }, describe),
    ...grid(op, { dtypes: ['uint8'], sizes: op === 'add' ? [1e6, 1e7, 1e8] : [] }, describe),
  ];
});
