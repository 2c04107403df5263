import { dtypes } from '../core/dtype.js';
import type { NDArray } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { toCount } from '../ops/support/arguments.js';
import { DRAW } from '../primitives/random/draw.js';
import { scalarView } from '../primitives/support/constants.js';
import { drawOp } from './draw-op.js';
import { MAX_WORD } from './state.js';

export const bytes = drawOp('bytes', 1, (stream, [given]): NDArray => {
  const length = toCount(given, 'the length');
  // NumPy takes a word even for no bytes.
  const shape = [Math.max(Math.ceil(length / 4), 1)];
  const bounds = [0, MAX_WORD].map((bound) => scalarView(bound, dtypes.int64));
  const dtype = dtypes.uint32;
  const words = DRAW(bounds, {
    stream,
    distribution: 'integers',
    shape,
    dtype,
    includesHigh: true,
  });
  return wrap(words).view('uint8').get(`:${length}`);
});
