import { dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { Chain } from '../../runtime/chain.js';
import { allocate, emit } from '../../runtime/emit.js';
import { COPY_KERNEL } from '../../runtime/kernel.js';
import { ProductKernel } from '../../runtime/kernel-kinds.js';
import { ADD, MULTIPLY } from '../elementwise/common.js';
import { productShape } from '../products/matmul.js';
import { castTo } from '../support/copy.js';
import { OUT_APART_FROM_INPUTS, primitive } from '../support/define.js';

const KERNEL = new ProductKernel<{ chain: number[] }>('quantized.matmul', 4);

/** The most terms whose sum always fits int32. */
const MAX_DEPTH = 2 ** 15;

/** Turns the int32 sums into float32, and multiplies them by the two scales. */
function scaling(): number[] {
  const { float32 } = dtypes;
  const multiply = MULTIPLY.kernels.get(2, float32);
  const chain = new Chain();
  const [sums, ...scales] = [chain.input(), chain.input(), chain.input()];
  // The scales go first, or a large one could overflow before a small one undid it.
  const factors = [chain.step(multiply, float32, scales), chain.step(COPY_KERNEL, float32, [sums])];
  return chain.encode([chain.step(multiply, float32, factors)]);
}

/**
 * The float32 product of two stacks of 8-bit matrices. The inputs are the values, the float32 scale
 * and the zero point of each in turn. Those broadcast to the values, and do not vary along the depth.
 */
export const QUANTIZED_MATMUL = primitive<undefined>({
  name: 'quantizedMatmul',
  writesTo: OUT_APART_FROM_INPUTS,
  result: (inputs) => ({ shape: productShape(inputs[0], inputs[3]), dtype: dtypes.float32 }),
  lower(target, [a, scaleA, zeroA, b, scaleB, zeroB]) {
    const zeros = [zeroA, zeroB].map((zero) => castTo(zero, dtypes.int32));
    const parameters = [...zeros, scaleA, scaleB].map((x) => x.broadcastTo(target.shape));
    const depth = a.shape[a.rank - 1];
    const multiplyFrom = (k: number, product: View): View => {
      const length = Math.min(MAX_DEPTH, depth - k);
      const factors = [a.slice(a.rank - 1, k, length), b.slice(b.rank - 2, k, length)];
      emit(KERNEL, [product], [...factors, ...parameters], { chain: scaling() });
      return product;
    };
    multiplyFrom(0, target);
    if (depth <= MAX_DEPTH) return;
    const part = allocate(target.shape, target.dtype);
    for (let k = MAX_DEPTH; k < depth; k += MAX_DEPTH) {
      ADD([target, multiplyFrom(k, part)], { dtype: target.dtype }, target);
    }
  },
});
