import { dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { primitiveOfSeveral } from '../support/define.js';

const KERNEL = kernel<{ joinsCorners: boolean }>('imageLabel');

/** The number of each pixel's region in a matrix, and the count of the regions. */
export const LABEL = primitiveOfSeveral<{ joinsCorners: boolean }>({
  name: 'image.label',
  results: ([{ shape }]) => [
    { shape, dtype: dtypes.int32 },
    { shape: [], dtype: dtypes.int32 },
  ],
  lower: ([labels, count], [mask], attributes) =>
    emit(KERNEL, [labels, count.withNewAxes([0])], [densify(mask, dtypes.bool)], attributes),
});
