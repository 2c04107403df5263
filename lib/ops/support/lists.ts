// Arrays read as flat lists, or along one axis.

import { fail, showShape } from '../../core/errors.js';
import type { View } from '../../core/view.js';
import { flat } from '../../primitives/support/rows.js';
import { toAxis } from './arguments.js';
import { toView } from './convert.js';

export function requireList(view: View, what: string): View {
  if (view.rank === 1) return view;
  return fail('ERR_ND_SHAPE', `${what} must have one axis, got shape ${showShape(view.shape)}`);
}

/** The array and the one axis to work along: the last by default, and for `null` a flat copy's. */
export function alongAxis(x: unknown, axis: unknown): [View, number] {
  const source = toView(x);
  return axis === null ? [flat(source), 0] : [source, toAxis(axis ?? -1, source.rank)];
}
