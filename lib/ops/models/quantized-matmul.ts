import type { DType } from '../../../types/dtype.js';
import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { QUANTIZED_MATMUL } from '../../primitives/models/quantized-matmul.js';
import { CAST } from '../../primitives/support/copy.js';
import { withNewAxes, withoutAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { requireFactors } from '../products/matmul.js';
import { readOptions } from '../support/arguments.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { inputsOf, type QuantizedOperand } from './quantized-ops.js';

/** A factor's inputs. Its lists run along the axis that is `back` from the end, and is not summed. */
function factorOf(operand: QuantizedOperand, name: string, back: 1 | 2): View[] {
  const inputs = inputsOf(operand, (rank) => (rank > 1 ? -back : 0));
  const [values, ...parameters] = inputs;
  const summed = Math.max(values.rank - (3 - back), 0);
  if (parameters.some(({ rank, shape }) => rank > 0 && shape[summed] !== 1)) {
    const fault = `must not vary along axis ${summed} of ${showShape(values.shape)}, which is summed`;
    fail('ERR_ND_SHAPE', `the scale and zeroPoint of ${name} ${fault}`);
  }
  return inputs;
}

export const quantizedMatmul = op(
  'quantized.matmul',
  <O extends DType = 'float32'>(
    a: QuantizedOperand,
    b: QuantizedOperand,
    options?: OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { out } = readOptions(options, ['out']);
    const inputs = [...factorOf(a, 'a', 2), ...factorOf(b, 'b', 1)];
    const [left, right] = [inputs[0], inputs[3]];
    requireFactors(left, right);
    if (left.rank > 1 && right.rank > 1) {
      return resultOf(out, QUANTIZED_MATMUL(inputs, undefined, toOut(out)));
    }
    // A vector is a row on the left and a column on the right, and the result lacks that axis.
    if (left.rank === 1) inputs[0] = withNewAxes(left, [0]);
    if (right.rank === 1) inputs[3] = withNewAxes(right, [1]);
    const matrices = QUANTIZED_MATMUL(inputs, undefined);
    const added = [left, right].flatMap((x, at) => (x.rank === 1 ? [matrices.rank - 2 + at] : []));
    const product = withoutAxes(matrices, added);
    if (out === undefined) return resultOf(out, product);
    return resultOf(out, CAST([product], { dtype: dtypes.float32 }, toOut(out)));
  },
);
