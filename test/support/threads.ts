import * as nd from 'stridewise';
import { probe } from './probe';

export function withThreads<T>(count: number, run: () => T): T {
  const before = nd.getNumThreads();
  nd.setNumThreads(count);
  try {
    return run();
  } finally {
    nd.setNumThreads(before);
  }
}

/** The results of `run` when it may use one thread or several. Small work still runs on one. */
export function onEachThreadCount<T>(run: () => T): T[] {
  return [1, 2, 3].map((count) => withThreads(count, run));
}

/**
 * The results of `run` on one thread and then on a team of each size, however few or busy the cores
 * are. Fails unless such a team ran, so `run` must have enough work for the largest.
 */
export function onEachTeam<T>(run: () => T, sizes = [2, 3]): T[] {
  return [1, ...sizes].map((size) => {
    const { result, teams } = withThreads(size, () => probe(run, { teams: true }));
    expect({ teamSizes: Object.keys(teams) }).toEqual({ teamSizes: size > 1 ? [`${size}`] : [] });
    return result;
  });
}
