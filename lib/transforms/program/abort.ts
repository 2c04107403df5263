interface Watch {
  readonly callbacks: Set<() => void>;
  readonly listener: () => void;
}

const watches = new WeakMap<AbortSignal, Watch>();

function startWatching(signal: AbortSignal): Watch {
  const callbacks = new Set<() => void>();
  const listener = (): void => {
    for (const callback of callbacks) callback();
  };
  signal.addEventListener('abort', listener);
  const watch = { callbacks, listener };
  watches.set(signal, watch);
  return watch;
}

/**
 * Returns the function that stops watching. One listener serves all of a signal's jobs, since Node
 * warns of a leak beyond ten.
 */
export function watchAbort(signal: AbortSignal, callback: () => void): () => void {
  const { callbacks, listener } = watches.get(signal) ?? startWatching(signal);
  callbacks.add(callback);
  return () => {
    callbacks.delete(callback);
    if (callbacks.size > 0) return;
    // Node keeps a signal from `AbortSignal.any` alive for as long as it has a listener.
    signal.removeEventListener('abort', listener);
    watches.delete(signal);
  };
}
