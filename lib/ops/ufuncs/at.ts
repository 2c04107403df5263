import { dtypes } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, isNDArray, type NDArray } from '../../core/ndarray.js';
import { widenHalf } from '../../core/promotion.js';
import { readingUserValues } from '../../memory/scope.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { selectBasic } from '../../primitives/indexing/basic-index.js';
import { onAxis } from '../../primitives/indexing/picks.js';
import type { Combine } from '../../primitives/indexing/scatter.js';
import { scalarView } from '../../primitives/support/constants.js';
import { withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { picksAt } from '../indexing/array-index.js';
import { areBasic, type Index, toIndices } from '../indexing/get-set.js';
import { scatterInto, toUpdates } from '../indexing/scatter.js';
import { toChoice } from '../support/arguments.js';
import { RULES } from '../support/operands.js';
import { writableViewOf } from '../support/output.js';

const NEGATIVE = elementwise('negative');

/** The name of a binary op that `ufunc.at` can apply. */
export type UpdatingOpName = 'add' | 'subtract' | 'multiply' | 'minimum' | 'maximum';

/** Adding the negatives gives the same bits as subtracting. */
const SCATTERS: Readonly<Record<UpdatingOpName, Combine>> = {
  add: 'add',
  subtract: 'add',
  multiply: 'multiply',
  minimum: 'min',
  maximum: 'max',
};

const NAMES = Object.keys(SCATTERS) as UpdatingOpName[];

/** NumPy's tuple `(rows, columns)` is easily written as a list, which would pick only rows. */
function refuseListOfArrays(index: unknown): void {
  if (!Array.isArray(index) || !isNDArray(index[0]) || index[0].ndim === 0) return;
  fail('ERR_ND_INDEX', 'an index is a list of arrays; pass each as an argument of its own');
}

/**
 * Combines `values` into the elements of `x` that `x.get(...index)` would read, in place, and returns
 * `x`. An element is updated once for each time that it is named. The values are cast to the dtype of
 * `x` first, and a cast that would change the answer, as of floats to integers, throws.
 * @example nd.ufunc.at('add', nd.zeros(3), [2, 0, 2], [10, 20, 30]) // => [20, 0, 40]
 * nd.ufunc.at('add', nd.zeros([2, 2]), [0, 0, 1], [1, 1, 0], 1) // => [[0, 2], [1, 0]]
 */
export const at = op(
  'ufunc.at',
  <X extends NDArray>(
    op: UpdatingOpName,
    x: X,
    ...args: [...index: Index[], values: ArrayLike]
  ): X => {
    const name = toChoice(op, 'op', NAMES);
    if (args.length < 2) fail('ERR_ND_ARGUMENT', 'needs an array, an index and values');
    const values = args.pop();
    for (const index of args) readingUserValues(refuseListOfArrays, index);
    const indices = toIndices(args);
    const whole = writableViewOf(x, 'the array');
    const dtype = widenHalf(RULES[name === 'subtract' ? 'noBool' : 'same'](whole.dtype));
    const combine = SCATTERS[name];
    const given = toUpdates(values, whole.dtype, combine);
    const updates = name === 'subtract' ? NEGATIVE([given], { dtype }) : given;
    // Slices name no element twice. They are taken as the one item along a new axis.
    const { inputs, picks } = areBasic(indices)
      ? {
          inputs: [withNewAxes(selectBasic(whole, indices), [0]), scalarView(0, dtypes.int64)],
          picks: onAxis(0),
        }
      : picksAt(whole, indices);
    scatterInto([...inputs, updates], { picks, combine }, inputs[0]);
    return x;
  },
  Infinity,
);
