// Each op gives what dequantizing to float32, the plain op and quantizing would, in one pass.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { broadcastPair } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { op } from '../../runtime/op.js';
import { applyElementwise } from '../elementwise/apply.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import type { OutOptions } from '../support/output.js';
import {
  parametersOf,
  QUANTIZE_OPTIONS,
  type Quantization,
  type QuantizedDType,
  type QuantizedLike,
  type QuantizeOptions,
  quantizedDType,
  requireQuantized,
} from './quantization.js';

export interface QuantizedOperand<Values = ArrayLike> extends Quantization {
  /** int8 or uint8. */
  values: Values;
}

export type QuantizedArithmetic = <
  Values extends ArrayLike,
  Zero extends ArrayLike = number,
  D extends QuantizedDType = QuantizedLike<Zero, Extract<DTypeOf<Values>, QuantizedDType>>,
>(
  a: QuantizedOperand<Values>,
  b: QuantizedOperand,
  options: QuantizeOptions<D, Zero>,
) => NDArray<NoInfer<D>>;

export type QuantizedComparison = <O extends DType = 'bool'>(
  a: QuantizedOperand,
  b: QuantizedOperand,
  options?: OutOptions<O>,
) => NDArray<NoInfer<O>>;

/** The values, the scale and the zero point. `axisFor` gives the default axis for a rank. */
export function inputsOf(operand: QuantizedOperand, axisFor?: (rank: number) => number): View[] {
  const given = readOptions(operand, ['values', 'scale', 'zeroPoint', 'axis']);
  if (given.values === undefined) {
    fail('ERR_ND_ARGUMENT', `expected { values, scale, zeroPoint }, got ${show(operand)}`);
  }
  const values = toView(given.values);
  requireQuantized(values.dtype, 'values');
  const axis = given.axis ?? (values.rank > 0 ? axisFor?.(values.rank) : undefined);
  const quantization = axis === undefined ? given : { ...given, axis };
  return [values, ...parametersOf(quantization, values.shape, values.dtype, dtypes.float32)];
}

export function arithmetic(name: string): QuantizedArithmetic {
  const combine = elementwise(`quantized.${name}`);
  const apply = (a: QuantizedOperand, b: QuantizedOperand, result: QuantizeOptions): NDArray => {
    const given = readOptions(result, QUANTIZE_OPTIONS);
    const [left, right] = [inputsOf(a), inputsOf(b)];
    const shape = broadcastPair(left[0].shape, right[0].shape);
    const dtype = quantizedDType(given, left[0].dtype);
    const inputs = [...left, ...right, ...parametersOf(given, shape, dtype, dtypes.float32)];
    return applyElementwise(combine, inputs, { dtype: dtypes.float32, as: dtype }, given.out);
  };
  return op(`quantized.${name}`, apply) as QuantizedArithmetic;
}

/** With `mirror`, it applies the kernel of that name to the operands swapped. */
export function comparison(name: string, mirror?: string): QuantizedComparison {
  const compare = elementwise(`quantized.${mirror ?? name}`);
  const apply = (a: QuantizedOperand, b: QuantizedOperand, options?: OutOptions): NDArray => {
    const { out } = readOptions(options, ['out']);
    const operands = [inputsOf(a), inputsOf(b)];
    if (mirror !== undefined) operands.reverse();
    return applyElementwise(compare, operands.flat(), { dtype: dtypes.float32 }, out);
  };
  return op(`quantized.${name}`, apply) as QuantizedComparison;
}
