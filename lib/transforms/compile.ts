import { types } from 'node:util';
import type { DType, TypedArray } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import { fail, show } from '../core/errors.js';
import { isNDArray, type NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { toView } from '../ops/support/convert.js';
import { stack } from '../primitives/support/stack.js';
import { STARTS_A_JOB, startingAsync } from '../runtime/async-op.js';
import { namingErrors, op } from '../runtime/op.js';
import { explain } from './program/explain.js';
import { Recording, type Traceable } from './trace/recording.js';
import { Signature, viewsMatching } from './trace/signature.js';
import { Trace } from './trace/trace.js';

type TypedArrayFor<D extends DType, T = TypedArray> = T extends unknown
  ? DTypeOf<T> extends D
    ? T
    : never
  : never;

/** A typed array may stand for an array. */
type Accepted<Args extends unknown[]> = {
  [K in keyof Args]: Args[K] | (Args[K] extends NDArray<infer D> ? TypedArrayFor<D> : never);
};

/** What `compile` returns. Call it as the function that it was made from. */
export interface Compiled<Args extends unknown[] = NDArray[], Result = NDArray> {
  (...args: Accepted<Args>): Result;
  /** Runs it off this thread, as `offload` does. */
  async(...args: Accepted<Args>): Promise<Result>;
  /** The plan for these arguments as text, a line for each pass over memory. It runs nothing. */
  explain(...args: Accepted<Args>): string;
}

const MAX_SIGNATURES = 32;

function viewIfArray(value: object): View | undefined {
  return isNDArray(value) || types.isTypedArray(value) ? toView(value) : undefined;
}

/** The recordings of one function, most recently used first. */
class Recordings {
  readonly #fn: Traceable;
  readonly #recent: Recording[] = [];

  constructor(fn: Traceable) {
    this.#fn = fn;
  }

  get latest(): Recording | undefined {
    return this.#recent[0];
  }

  find(signature: Signature): Recording {
    const recent = this.#recent;
    const known = recent.find(({ parts }) => signature.matches(parts));
    const isCurrent = known?.captures.areCurrent();
    const recording = known && isCurrent ? known : Recording.of(this.#fn, signature, known);
    if (recording === recent[0]) return recording;
    if (!isCurrent) known?.release();
    // Only now, since a function that calls itself has changed the list.
    if (known && recent.includes(known)) recent.splice(recent.indexOf(known), 1);
    if (recent.unshift(recording) > MAX_SIGNATURES) recent.pop()?.release();
    return recording;
  }
}

/**
 * Traces `fn` once for each signature (shapes, dtypes, layouts, and the values of arguments that
 * are not arrays), then replays it in one native call, with elementwise chains fused into one pass.
 * @example
 * const f = nd.compile((a, b) => a.multiply(b).add(1));
 * f(nd.array([1, 2]), nd.array([3, 4])) // => [4, 9]
 * await f.async(nd.array([0, 1]), nd.array([5, 5])) // => [1, 6]
 */
export const compile = op(
  'compile',
  <Args extends unknown[] = NDArray[], Result = NDArray>(
    fn: (...args: Args) => Result,
  ): Compiled<Args, Result> => {
    if (typeof fn !== 'function') fail('ERR_ND_ARGUMENT', `expected a function, got ${show(fn)}`);
    const recordings = new Recordings(fn as Traceable);
    const entry =
      <T>(use: (recording: Recording, views: readonly View[]) => T) =>
      (...args: unknown[]): T =>
        namingErrors('compile', () => {
          const { latest } = recordings;
          // An enclosing trace must see each array that is read, and this shortcut hides them.
          const views = latest && !stack.top && viewsMatching(latest.parts, args);
          if (latest && views && latest.captures.areCurrent()) return use(latest, views);
          const signature = new Signature(args, viewIfArray);
          return use(recordings.find(signature), signature.views);
        });
    const startJob = entry((recording, views) => recording.runAsJob(views));
    const replay = entry((recording, views) => {
      const outer = stack.top?.transform;
      return outer instanceof Trace ? recording.inline(outer, views) : recording.run(views);
    });
    const compiled = (...args: unknown[]): unknown => {
      if (stack.top === undefined || stack.top.transform instanceof Trace) return replay(...args);
      // A recording holds only instructions, and any other transform needs to see primitives.
      return fn(...(new Signature(args, viewIfArray).rebuild((view) => wrap(view)) as Args));
    };
    return Object.assign(compiled, {
      async: (...args: unknown[]): Promise<unknown> =>
        startingAsync('compile', STARTS_A_JOB, () => startJob(...args)),
      explain: entry((recording, views) => explain(recording.programFor(views))),
    }) as Compiled<Args, Result>;
  },
);
