import { dtypes } from '../../core/dtype.js';
import { workingFloat } from '../../core/promotion.js';
import { sizeOf } from '../../core/shape.js';
import { emit } from '../../runtime/emit.js';
import { ProductKernel } from '../../runtime/kernel-kinds.js';
import { MATMUL_KERNEL } from '../products/matmul.js';
import { PACKED_OUT, primitive } from '../support/define.js';
import { reshaped } from '../support/views.js';
import { epilogueOf, type LayerAttributes } from './epilogue.js';
import { panelsOf } from './panels.js';

const BY_PANELS = new ProductKernel<{ chain: number[] }>('matmul.panels', 2);

/** `x @ weight.T`, for `x` of `[..., inputs]` and a weight of `[outputs, inputs]`. */
export const LINEAR = primitive<LayerAttributes>({
  name: 'linear',
  writesTo: PACKED_OUT,
  result: ([x, weight], { dtype }) => ({
    shape: [...x.shape.slice(0, -1), weight.shape[0]],
    dtype,
  }),
  lower(target, [x, weight, ...lists], attributes) {
    const working = workingFloat(target.dtype);
    const rows = sizeOf(x.shape.slice(0, -1));
    const [outputs, inputs] = weight.shape;
    const result = target.restride([rows, outputs], [outputs, 1]);
    const { chain, operands } = epilogueOf(result, 1, lists, attributes, working);
    const left = reshaped(x, [rows, inputs]);
    // One row is not multiplied by panels.
    const panels = rows > 1 ? panelsOf(weight, working) : undefined;
    if (panels !== undefined) {
      return emit(BY_PANELS, [result], [left, panels, ...operands], { chain });
    }
    const factors = [left, weight.reverseAxes()];
    const isDouble = working === dtypes.float64;
    emit(MATMUL_KERNEL, [result], [...factors, ...operands], { isDouble, avoidsBlas: true, chain });
  },
});
