// Reductions, scans and sums of products.

import {
  ALONG_AXES,
  ALONG_AXIS,
  BROADCASTING,
  forEach,
  ON_LAST_AXES,
  type Rules,
} from '../rule.js';

export const REDUCTIONS: Rules = {
  ...forEach('sum nansum countNonzero countNotNaN prod nanprod var nanvar', ALONG_AXES),
  ...forEach('min max nanmin nanmax any all argmin argmax nanargmin nanargmax', ALONG_AXES),
  ...forEach('cumsum cumprod nancumsum nancumprod accumulate', ALONG_AXIS),
  reduceat: (call) => (call.isOnlyBatched(0) ? ALONG_AXIS(call) : undefined),
  checkWeights: ON_LAST_AXES,
  ...forEach('matmul vecdot', BROADCASTING),
};
