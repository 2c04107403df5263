import type { DType, FloatDType } from '../../../types/dtype.js';
import { dtypes, toDType } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { workingFloat } from '../../core/promotion.js';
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

export interface DequantizeOptions<T extends FloatDType = FloatDType, O extends DType = DType>
  extends Quantization,
    OutOptions<O> {
  /** The dtype of the result. @default 'float32' */
  dtype?: T;
}

const QUANTIZE = elementwise('quantize');
const DEQUANTIZE = elementwise('dequantize');

/**
 * `round(x / scale) + zeroPoint`, saturated to uint8 or int8. As in ONNX, ties round to even and
 * the default is uint8. NaN gives `zeroPoint`.
 * @defaultOf dtype 'uint8'
 * @example nd.quantize([-1, 0.25, 0.75, 999], { scale: 0.5, dtype: 'int8' }) // => [-2, 0, 2, 127]
 */
export const quantize = op(
  'quantize',
  <Zero extends ArrayLike = number, D extends QuantizedDType = QuantizedLike<Zero, 'uint8'>>(
    x: ArrayLike,
    options: QuantizeOptions<D, Zero>,
  ): NDArray<NoInfer<D>> => {
    const given = readOptions<QuantizeOptions>(options, QUANTIZE_OPTIONS);
    const source = toView(x);
    const working = workingFloat(source.dtype);
    const dtype = quantizedDType(given, dtypes.uint8);
    const inputs = [source, ...parametersOf(given, source.shape, dtype, working)];
    return applyElementwise(QUANTIZE, inputs, { dtype: working, as: dtype }, given.out);
  },
);

/**
 * `(q - zeroPoint) * scale`, from int8 or uint8 to float32.
 * @example nd.dequantize(new Uint8Array([0, 130]), { scale: 0.5, zeroPoint: 128 }) // => [-64, 1]
 */
export const dequantize = op(
  'dequantize',
  <T extends FloatDType = 'float32', O extends DType = T>(
    q: ArrayLike,
    options: DequantizeOptions<T, O>,
  ): NDArray<NoInfer<O>> => {
    const given = readOptions<DequantizeOptions>(options, QUANTIZE_OPTIONS);
    const dtype = toDType(given.dtype ?? 'float32');
    if (dtype.kind !== 'float') fail('ERR_ND_DTYPE', `dtype must be a float, got ${dtype.name}`);
    const working = workingFloat(dtype);
    const source = toView(q);
    requireQuantized(source.dtype, 'the array');
    const inputs = [source, ...parametersOf(given, source.shape, source.dtype, working)];
    const attributes = { dtype: working, first: source.dtype, as: dtype };
    return applyElementwise(DEQUANTIZE, inputs, attributes, given.out);
  },
);
