import * as nd from 'stridewise';

export function withThreads<T>(count: number, run: () => T): T {
  const before = nd.getNumThreads();
  nd.setNumThreads(count);
  try {
    return run();
  } finally {
    nd.setNumThreads(before);
  }
}

/** The results of `run` on one thread and on several. */
export function onEachThreadCount<T>(run: () => T): T[] {
  return [1, 2, 3].map((count) => withThreads(count, run));
}
