// Compiled against the installed package, both as it is and as CommonJS.
import * as nd from 'stridewise';

const x: nd.NDArray<'float32'> = nd.zeros([2, 3], { dtype: 'float32' });
export const data: Float32Array = nd.add(x, 1).roll(1, { axis: 1 }).data;

// @ts-expect-error The dtype is inferred, so the declarations have not decayed to `any`.
export const wrong: Float64Array = nd.add(x, 1).data;
