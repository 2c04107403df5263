import { type DTypeInfo, dtypes, isInteger } from '../../core/dtype.js';
import { workingFloat } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { primitive, primitiveOfSeveral } from '../support/define.js';
import { writePacked } from '../support/rows.js';

const IOU_KERNEL = kernel('imageBoxIou');
const NMS_KERNEL = kernel<{ iouThreshold: number }>('imageNms');

export const BOX_IOU = primitive<{ dtype: DTypeInfo }>({
  name: 'image.boxIou',
  result: ([a, b], { dtype }) => ({ shape: [a.shape[0], b.shape[0]], dtype }),
  lower(target, inputs) {
    const dtype = workingFloat(target.dtype);
    const boxes = inputs.map((each) => densify(each, dtype));
    writePacked(target, (packed) => emit(IOU_KERNEL, [packed], boxes), dtype);
  },
});

/** A list of bools stays one, and so tells the kernel that it is not the classes. */
function toKernelList(list: View): View {
  if (list.dtype === dtypes.bool) return densify(list);
  return densify(list, isInteger(list.dtype) ? dtypes.int64 : dtypes.float64);
}

/**
 * The inputs are the boxes and their indices, best first. After them may come a bool for each box,
 * which says whether it may be kept, and then their classes. The results are the first `most` kept
 * indices, padded with -1, and a list of one number, their count.
 */
export const NMS = primitiveOfSeveral<{ iouThreshold: number; most: number }>({
  name: 'image.nms',
  results: (_, { most }) => [
    { shape: [most], dtype: dtypes.int64 },
    { shape: [1], dtype: dtypes.int64 },
  ],
  lower(targets, [boxes, ...lists], attributes) {
    const inputs = [densify(boxes, workingFloat(boxes.dtype)), ...lists.map(toKernelList)];
    emit(NMS_KERNEL, targets, inputs, attributes);
  },
});
