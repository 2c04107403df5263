// A container's memory limits. The kernel ends a process at its hard limit, but beyond a soft one
// it only slows the process down or takes pages back from it.

import { cgroupsOf } from '../core/cgroup.js';

/** More than any address space holds. */
export const IMPOSSIBLE_BYTES = 2 ** 52;

/** Node and the kernel write "no limit" as 0, undefined, "max", or a number near 2^63 or 2^64. */
function toLimit(value: number | string | undefined): number {
  const bytes = Number(value);
  return bytes > 0 && bytes < IMPOSSIBLE_BYTES ? bytes : Infinity;
}

/**
 * The hard limit, and the lowest limit of either kind, in bytes or as Infinity. `constrained` is
 * from `process.constrainedMemory()`, which gives the lower of the soft and the hard limit, and in
 * some versions overlooks the parent groups. It counts as hard unless the files show it to be soft.
 */
export function memoryLimits(
  constrained: number | undefined,
  root = '',
): { hard: number; lowest: number } {
  const groups = cgroupsOf('memory', root);
  const limitsIn = (fileOfVersion2: string, fileOfVersion1: string): number[] =>
    groups.map(({ isVersion2, read }) =>
      toLimit(read(isVersion2 ? fileOfVersion2 : fileOfVersion1)),
    );
  const hard = Math.min(...limitsIn('memory.max', 'memory.limit_in_bytes'));
  const lowest = Math.min(hard, toLimit(constrained));
  const isSoft =
    lowest < hard && limitsIn('memory.high', 'memory.soft_limit_in_bytes').includes(lowest);
  return { hard: isSoft ? hard : lowest, lowest };
}
