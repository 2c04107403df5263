import { extentOf } from '../core/extent.js';
import type { View } from '../core/view.js';
import type { Kernel } from './kernel.js';

/**
 * Keeps an instruction's write from the jobs, saves and deferred results that have claimed the same
 * bytes. That may move the output's storage.
 */
export function prepareWrite(kernel: Kernel<never>, output: View, inputs: readonly View[]): void {
  const { storage } = output;
  if (!storage.isClaimed) return;
  const [begin, end] = kernel.findWritten?.(output, inputs) ?? extentOf(output);
  storage.forWriting(begin, end);
}
