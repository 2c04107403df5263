// The transforms that are on, innermost first. A call of a primitive passes down through them, and
// is lowered at the bottom.

import type { View } from '../../core/view.js';
import type { Call } from './primitive.js';

export interface Transform {
  /**
   * Gives the results of a call. Meanwhile this transform is off, so `perform(call)`, and any
   * primitive that it calls instead, goes to the one beneath it.
   */
  handle(call: Call): View[];
}

interface Frame {
  readonly transform: Transform;
  readonly below: Frame | undefined;
}

/** With no frame, a primitive is a direct call of its lowering. */
export const stack: { top: Frame | undefined } = { top: undefined };

/** Runs `body` with `transform` on, above those that are on already. */
export function within<T>(transform: Transform, body: () => T): T {
  const below = stack.top;
  stack.top = { transform, below };
  try {
    return body();
  } finally {
    stack.top = below;
  }
}

/** Hands the call to the innermost transform, or lowers it if there is none. */
export function perform<A>(call: Call<A>): View[] {
  const frame = stack.top;
  if (frame === undefined) return call.primitive.lower(call.inputs, call.attributes, call.out);
  stack.top = frame.below;
  try {
    return frame.transform.handle(call);
  } finally {
    stack.top = frame;
  }
}
