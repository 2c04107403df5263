import * as nd from 'stridewise';

/** Minutes of work in little memory, for a job that can only end by being stopped. */
export function endlessWork(): nd.NDArray {
  return nd
    .broadcastTo(nd.arange(1024), [2 ** 27, 1024])
    .exp()
    .log()
    .tanh()
    .sum();
}

/** Runs `meanwhile` on one job thread that is taken, so the jobs that it starts stay queued. */
export async function whileQueued<T>(meanwhile: () => T): Promise<Awaited<T>> {
  const threads = nd.getNumThreads();
  const controller = new AbortController();
  nd.setNumThreads(1);
  nd.offload(endlessWork, { signal: controller.signal }).catch(() => undefined);
  try {
    const result = meanwhile();
    controller.abort();
    return await result;
  } finally {
    controller.abort();
    nd.setNumThreads(threads);
  }
}

export function thrownBy(fn: () => unknown): Error & { code?: string } {
  try {
    fn();
  } catch (error) {
    return error as Error;
  }
  throw new Error(`${fn} threw nothing`);
}

/** The totals at the end of `explain`'s text. */
export function costOf(plan: string): { passes: number; temporaryBytes: number } {
  const [, passes, bytes] = /passes: (\d+), temporary bytes: (\d+)$/.exec(plan) ?? [];
  return { passes: Number(passes), temporaryBytes: Number(bytes) };
}
