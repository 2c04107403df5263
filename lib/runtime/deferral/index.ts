// JavaScript cannot tell when a temporary is dropped, so each would cost fresh memory and a pass
// over it. A large elementwise result is therefore put off until something needs it, and a chain of
// them then runs as one pass. docs/architecture.md has the rules.

import { addon } from '../../core/addon.js';
import { coversStorage, extentOf, gapsAround } from '../../core/extent.js';
import { packedStrides, type Shape } from '../../core/shape.js';
import type { Storage } from '../../core/storage.js';
import { View } from '../../core/view.js';
import { checkByteLength } from '../../memory/buffer.js';
import { BufferStorage } from '../../memory/storage.js';
import { settleEverySurvivor } from '../../memory/survivors.js';
import { warnOfCopyOnWrite } from '../../memory/warnings.js';
import { runEagerly } from '../eager.js';
import { FUSED_REDUCTION } from '../fused-reduction.js';
import { COPY_KERNEL, type ElementwiseKernel, type Kernel } from '../kernel.js';
import { prepareWrite } from '../prepare-write.js';
import { constantView } from './constants.js';
import { DeferredStorage } from './deferred-storage.js';
import { isWorthKeeping } from './operand.js';
import { fuseInputs, runPass } from './pass.js';
import { consume, Recipe } from './recipe.js';

/** Below this many elements, keeping a recipe costs more than the memory that it saves. */
export const LEAST_DEFERRED_SIZE = process.env.STRIDEWISE_DEFER === '0' ? Infinity : 2048;

const LEAST_CHECKED_BYTES = 2 ** 24;

/** Uninitialised memory for a result of `size` elements. */
export function storageForResult(size: number, byteLength: number): Storage {
  if (size < LEAST_DEFERRED_SIZE) return BufferStorage.take(byteLength);
  checkByteLength(byteLength);
  // A result that could never be stored should fail at its own call, as it does in eager code.
  if (byteLength < LEAST_CHECKED_BYTES || addon.couldAllocate(byteLength)) {
    return new DeferredStorage(byteLength);
  }
  settleEverySurvivor();
  return BufferStorage.take(byteLength);
}

/**
 * The deferred result of a kernel on inputs of its own dtype, or nothing if that needs the general
 * path. `scalar` stands for an input that is left out. The caller holds the storage's reference.
 */
export function deferPlainCall(
  kernel: ElementwiseKernel,
  shape: Shape,
  size: number,
  a: View | undefined,
  b: View | undefined,
  scalar: number,
): View | undefined {
  const byteLength = size * kernel.output.itemSize;
  if (size < LEAST_DEFERRED_SIZE || byteLength >= LEAST_CHECKED_BYTES) return undefined;
  if (a !== undefined && !isWorthKeeping(a, byteLength)) return undefined;
  if (b !== undefined && !isWorthKeeping(b, byteLength)) return undefined;
  const first = a ?? constantView(scalar, (b as View).dtype);
  const inputs = kernel.arity === 1 ? [first] : [first, b ?? constantView(scalar, first.dtype)];
  const storage = new DeferredStorage(byteLength);
  const output = new View(storage, kernel.output, shape, packedStrides(shape), 0, true, size);
  storage.recipe = new Recipe(kernel, output, inputs);
  return output;
}

/**
 * Writes to an array whose block a loan, a job or a save must keep. The array moves to a new block
 * either way, but only the bytes that the instruction leaves alone need be copied there.
 */
function writeToNewBlock(
  kernel: Kernel,
  output: View,
  inputs: readonly View[],
  gaps: readonly View[],
): void {
  const target = output.storage as BufferStorage;
  const fresh = BufferStorage.take(target.byteLength);
  try {
    runPass(kernel, output.over(fresh), inputs);
    for (const gap of gaps) runEagerly(COPY_KERNEL, [gap.over(fresh)], [gap]);
    const copiedBytes = target.byteLength - output.size * output.dtype.itemSize;
    if (target.moveFor(extentOf(output), fresh)) warnOfCopyOnWrite(copiedBytes);
  } finally {
    fresh.dispose();
  }
}

/** Puts off a large elementwise instruction, or else runs it with the deferred results it reads. */
export function runOrDefer(kernel: Kernel, output: View, inputs: readonly View[]): void {
  const { storage } = output;
  if (storage instanceof DeferredStorage && storage.isBlank && coversStorage(output)) {
    if (inputs.every((input) => isWorthKeeping(input, storage.byteLength))) {
      storage.recipe = new Recipe(kernel, output, inputs);
      return;
    }
  }
  consume(inputs);
  storage.evaluate();
  const mustMove =
    storage.isClaimed && storage instanceof BufferStorage && storage.mustMoveFor(extentOf(output));
  const gaps = mustMove && gapsAround(output);
  if (gaps) {
    writeToNewBlock(kernel, output, inputs, gaps);
  } else {
    prepareWrite(kernel, output, inputs);
    runPass(kernel, output, inputs);
  }
}

/** Runs a reduction now, and does not store a deferred input that nothing else has needed. */
export function reduceDeferred<P>(
  kernel: Kernel<P>,
  output: View,
  input: View,
  parameters: P,
): void {
  const inputs = [input];
  output.storage.evaluate();
  prepareWrite(kernel, output, inputs);
  consume(inputs);
  // The order of a sum depends on the strides, and the fused one adds as if they were packed.
  const fused = input.isDense() ? fuseInputs(COPY_KERNEL, input, inputs) : undefined;
  if (fused === undefined) {
    runEagerly(kernel, [output], inputs, parameters);
    return;
  }
  const { chain, leaves } = fused;
  // The kernel takes the chain's shape from its inputs, which in a fill are all smaller.
  if (leaves[0].size < input.size || leaves[0].rank < input.rank) {
    leaves[0] = leaves[0].broadcastTo(input.shape);
  }
  const own = kernel.encode(parameters);
  const fusedParameters = {
    op: kernel.code,
    paramCount: own.length,
    paramsAndChain: own.concat(chain),
  };
  runEagerly(FUSED_REDUCTION, [output], leaves, fusedParameters);
}
