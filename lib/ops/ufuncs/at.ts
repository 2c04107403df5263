import { dtypes } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { isNDArray, type NDArray } from '../../core/ndarray.js';
import { widenHalf } from '../../core/promotion.js';
import { readingUserValues } from '../../memory/scope.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { selectBasic } from '../../primitives/indexing/basic-index.js';
import { onAxis } from '../../primitives/indexing/picks.js';
import type { Combine } from '../../primitives/indexing/scatter.js';
import { scalarView } from '../../primitives/support/constants.js';
import { withNewAxes } from '../../primitives/support/views.js';
import type { UfuncInfo } from '../elementwise/ufunc.js';
import { picksAt } from '../indexing/array-index.js';
import { areBasic, toIndices } from '../indexing/get-set.js';
import { scatterInto, toUpdates } from '../indexing/scatter.js';
import { RULES } from '../support/operands.js';
import { writableViewOf } from '../support/output.js';

const NEGATIVE = elementwise('negative');

/** Adding the negatives gives the same bits as subtracting. */
const SCATTERS: Readonly<Record<string, Combine>> = {
  add: 'add',
  subtract: 'add',
  multiply: 'multiply',
  minimum: 'min',
  maximum: 'max',
};

/** NumPy's tuple `(rows, columns)` is easily written as a list, which would pick only rows. */
function refuseListOfArrays(index: unknown): void {
  if (!Array.isArray(index) || !isNDArray(index[0]) || index[0].ndim === 0) return;
  fail('ERR_ND_INDEX', 'an index is a list of arrays; pass each as an argument of its own');
}

export function at({ name, rule }: UfuncInfo, x: NDArray, ...args: unknown[]): NDArray {
  if (args.length < 2) fail('ERR_ND_ARGUMENT', 'needs an array, an index and values');
  const values = args.pop();
  for (const index of args) readingUserValues(refuseListOfArrays, index);
  const indices = toIndices(args);
  const whole = writableViewOf(x, 'the array');
  const dtype = widenHalf(RULES[rule](whole.dtype));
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
}
