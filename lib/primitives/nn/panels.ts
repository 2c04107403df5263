// A compiled function packs a float32 weight once, where a product would pack it at every call.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { allocate, emit, seam } from '../../runtime/emit.js';
import { PreparingKernel } from '../../runtime/kernel-kinds.js';

const PANELS = new PreparingKernel('panels');

/** The float32 lanes of the widest vector. Fewer outputs may be summed by another kernel. */
const LANES = 16;

/**
 * The panels of a weight of `[outputs, ...depth]`, or nothing if they would not last. A narrower dtype
 * is left as it is, since it was chosen to save memory.
 */
export function panelsOf(weight: View, working: DTypeInfo): View | undefined {
  const [outputs] = weight.shape;
  const suits = weight.dtype === dtypes.float32 && working === dtypes.float32;
  if (!suits || outputs <= LANES || weight.size === 0) return undefined;
  if (!seam.recorder?.keepsPrepared(weight.storage)) return undefined;
  const panels = allocate([LANES * Math.ceil(outputs / LANES), weight.size / outputs], working);
  emit(PANELS, [panels], [weight]);
  return panels;
}
