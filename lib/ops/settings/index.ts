import type { SimdLevel } from '../../../types/addon.js';
import { addon } from '../../core/addon.js';
import { fail } from '../../core/errors.js';
import { op } from '../../runtime/op.js';
import '../../runtime/threads.js';
import { toInteger } from '../support/arguments.js';

/** What `info` returns. */
export interface Info {
  /** The version of the package. */
  version: string;
  /** The instruction set in use. */
  simd: SimdLevel;
  /** The instruction sets that this machine could use, lowest first. */
  simdLevels: SimdLevel[];
  /** How many threads the kernels may use. */
  threads: number;
  /** The BLAS library that is linked in, with its version. */
  blas: string;
}

/**
 * Sets how many threads the kernels may use, for the whole process, workers included.
 * @example
 * const before = nd.getNumThreads();
 * nd.setNumThreads(1);
 * nd.getNumThreads() // => 1
 * nd.setNumThreads(before);
 */
export const setNumThreads = op('setNumThreads', (count: number): void => {
  const threads = toInteger(count, 'the count');
  if (threads < 1 || threads > addon.maxThreads) {
    fail('ERR_ND_VALUE', `the count must be from 1 to ${addon.maxThreads}, got ${threads}`);
  }
  addon.setThreads(threads);
});

/**
 * How many threads the kernels may use. The default is `OMP_NUM_THREADS`, or else the CPUs that
 * the process's affinity and cgroup quota allow.
 * @example nd.getNumThreads() >= 1 // => true
 */
export const getNumThreads = op('getNumThreads', (): number => addon.getThreads());

/**
 * The version, and what the kernels run on.
 * @example nd.info().simdLevels.includes(nd.info().simd) // => true
 */
export const info = op(
  'info',
  (): Info => ({
    version: STRIDEWISE_VERSION,
    simd: addon.simd,
    simdLevels: [...addon.simdLevels],
    threads: addon.getThreads(),
    blas: addon.blas,
  }),
);
