import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const bytes: nd.NDArray<'uint8'>;
declare const floats: nd.NDArray<'float32'>;
declare const where: nd.NDArray<'bool'>;

typeOf(nd.ufunc.reduce('add', bytes).dtype).is<'uint64'>();
typeOf(nd.ufunc.reduce('maximum', bytes, 1, { where, initial: 0 }).dtype).is<'uint8'>();
typeOf(nd.ufunc.accumulate('logicalOr', floats).dtype).is<'bool'>();
typeOf(nd.ufunc.reduceat('hypot', bytes, [0], { dtype: 'float32' }).dtype).is<'float32'>();
typeOf(nd.ufunc.outer('divide', bytes, bytes).dtype).is<'float64'>();
typeOf(nd.ufunc.at('subtract', floats, [0], ':', 1).dtype).is<'float32'>();
typeOf(nd.ufunc.outer('isclose', floats, 1, { atol: 1 }).dtype).is<'bool'>();
typeOf(nd.ufunc.reduce('hypot', bytes).dtype).is<'float16'>();
// @ts-expect-error: it has one operand.
nd.ufunc.outer('sqrt', floats, floats);
// @ts-expect-error: the order of a subtraction matters, so it cannot fold an axis.
nd.ufunc.reduce('subtract', floats);
// @ts-expect-error: it has no scatter.
nd.ufunc.at('hypot', floats, [0], 1);

typeOf(floats.sqrt({ where }).dtype).is<'float32'>();
typeOf(floats.var(0, { where, mean: 0 }).dtype).is<'float32'>();
typeOf(floats.all({ where }).dtype).is<'bool'>();
// @ts-expect-error: as in NumPy, it has no such option.
nd.countNonzero(floats, { where });
typeOf(floats.logsumexp({ b: 0.5 }).dtype).is<'float32'>();
typeOf(floats.logsumexp({ out: nd.zeros([]) }).dtype).is<'float64'>();
typeOf(nd.logsumexp(floats, 0, { b: [1, -1] }).dtype).is<'float64'>();

export const intoOut = <D extends nd.DType>(x: nd.NDArray, out: nd.NDArray<D>): nd.NDArray<D> =>
  nd.logsumexp(x, { out });
