// The array arguments and the options that several layers share.

import { requireReal } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import type { View } from '../core/view.js';
import { toViewOfRank } from '../ops/support/convert.js';
import type { Layout } from '../primitives/support/layout.js';

export interface LayoutOptions {
  /**
   * Whether the channels come before the height and width or after them, in the input and the result.
   * @default 'NCHW'
   */
  layout?: Layout;
}

export function toRealView(value: unknown, what: string, leastRank = 0): View {
  // As when a checkpoint has no tensor of some name.
  if (value === undefined) fail('ERR_ND_ARGUMENT', `${what} is undefined`);
  const view = toViewOfRank(value, leastRank);
  requireReal(view.dtype, what);
  return view;
}
