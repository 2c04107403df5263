import { dtypes } from '../core/dtype.js';
import type { View } from '../core/view.js';
import { checkByteLength, newBuffer } from '../memory/buffer.js';
import { toCount } from '../ops/support/arguments.js';
import { readAt } from '../ops/support/read.js';
import { DRAW } from '../primitives/random/draw.js';
import { overBuffer, scalarView } from '../primitives/support/constants.js';
import { drawOp } from './draw-op.js';
import { MAX_WORD } from './state.js';

export const bytes = drawOp('bytes', 1, (stream, [given]): Uint8Array<ArrayBuffer> => {
  const length = toCount(given, 'the length');
  checkByteLength(length);
  const buffer = newBuffer(length, false) as ArrayBuffer;
  const dtype = dtypes.uint32;
  const bounds = [0, MAX_WORD].map((bound) => scalarView(bound, dtypes.int64));
  const draw = (shape: number[], out?: View): View =>
    DRAW(bounds, { stream, distribution: 'integers', shape, dtype, includesHigh: true }, out);
  const whole = [Math.floor(length / 4)];
  draw(whole, overBuffer(buffer, 0, whole, dtype));
  const result = new Uint8Array(buffer);
  // NumPy takes a word even for no bytes.
  if (length % 4 === 0 && length > 0) return result;
  const last = Number(readAt(draw([]), 0));
  for (let at = 0; at < length % 4; at++) result[4 * whole[0] + at] = last >>> (8 * at);
  return result;
});
