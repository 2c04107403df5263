import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { updatePrimitive } from '../indexing/in-place.js';
import type { Stream } from './stream.js';

const KERNEL = kernel('randomShuffle');

/** Each lane along the last axis in a random order. Above rank 1, it cannot work in place. */
export const SHUFFLE = updatePrimitive<{ stream: Stream }>({
  name: 'shuffle',
  update: (target, _, { stream }) => emit(KERNEL, [target, stream.operand], []),
});
