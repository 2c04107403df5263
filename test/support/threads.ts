import * as nd from 'stridewise';
import { evaluated, probe } from './probe';

export function withThreads<T>(count: number, run: () => T): T {
  const before = nd.getNumThreads();
  nd.setNumThreads(count);
  try {
    return evaluated(run());
  } finally {
    nd.setNumThreads(before);
  }
}

/** Forces teams, so that only the size of the work decides, however few or busy the cores are. */
const probeOn = <T>(count: number, run: () => T) =>
  withThreads(count, () => probe(run, { teams: true }));

/**
 * The results of `run` on one thread and then on a team of each size. Fails unless such a team ran,
 * or was leased to BLAS or LAPACK, so `run` must have enough work for the largest.
 */
export function onEachTeam<T>(run: () => T, sizes = [2, 3]): T[] {
  return [1, ...sizes].map((size) => {
    const { result, teams, leases } = probeOn(size, run);
    const teamSizes = new Set(Object.keys(teams).map(Number));
    if (leases > 0) teamSizes.add(size);
    expect({ teamSizes: [...teamSizes] }).toEqual({ teamSizes: size > 1 ? [size] : [] });
    return result;
  });
}

/** As `onEachTeam`, but passes if no team ran. It is only for work that is small or serial. */
export function onEachThreadCount<T>(run: () => T, sizes = [2, 3]): T[] {
  return [1, ...sizes].map((size) => probeOn(size, run).result);
}
