// `x.view(dtype)`: the same bytes under another dtype.

import type { DType } from '../../../types/dtype.js';
import { toOptionalDType } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { REINTERPRET } from '../../primitives/shape/reinterpret.js';
import { op } from '../../runtime/op.js';
import { toView } from '../support/convert.js';

export const reinterpret = op('view', (x: NDArray, dtype?: DType): NDArray => {
  if (Array.isArray(dtype) || typeof dtype === 'number') {
    fail('ERR_ND_DTYPE', `${show(dtype)} is not a dtype; for another shape, use reshape`);
  }
  const source = toView(x);
  return wrap(REINTERPRET(source, { dtype: toOptionalDType(dtype) ?? source.dtype }));
});
