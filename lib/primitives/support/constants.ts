// Arrays whose values come from JavaScript. To a transform they are inputs with no history.

import type { Scalar } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { writeElement } from '../../core/scalar.js';
import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocateConstant } from '../../runtime/emit.js';

const RANK_0: Shape = [];

/** A rank-0 constant, to be used as an input. */
export function scalarView(value: Scalar, dtype: DTypeInfo): View {
  const view = allocateConstant(RANK_0, dtype);
  const { bytes, byteOffset } = view.storage.forWriting();
  writeElement(bytes, byteOffset, dtype, value);
  return view;
}
