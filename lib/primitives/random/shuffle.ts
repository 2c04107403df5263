import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { updatePrimitive } from '../indexing/in-place.js';
import type { Stream } from './stream.js';

const KERNEL = kernel('randomShuffle');

/** The elements of a vector in a random order. */
export const SHUFFLE = updatePrimitive<{ stream: Stream }>({
  name: 'shuffle',
  update: (target, _, { stream }) => emit(KERNEL, [target, stream.operand], []),
});
