// Checks of the index arrays and modes that the user gives.

import { fail } from '../../core/errors.js';
import type { View } from '../../core/view.js';
import type { IndexMode } from '../../primitives/indexing/indices.js';
import { type OnAxes, onAllAxes, onAxis } from '../../primitives/indexing/picks.js';
import { toAxis } from '../support/arguments.js';
import { toView } from '../support/convert.js';

export const PUBLIC_MODES = ['raise', 'wrap', 'clip'] as const;
export type PublicMode = (typeof PUBLIC_MODES)[number];

export function requireIndicesOrMask(view: View): View {
  if (view.dtype.kind !== 'complex') return view;
  return fail('ERR_ND_DTYPE', `an index array must hold integers or bools, got ${view.dtype.name}`);
}

export function toIndexArray(value: unknown, what: string): View {
  const view = toView(value);
  if (view.dtype.kind === 'bool' || view.dtype.kind === 'complex') {
    fail('ERR_ND_DTYPE', `${what} must be integers, got ${view.dtype.name}`);
  }
  return view;
}

/** Picks slices along the axis that the user names, or elements of the flat array for `null`. */
export function onAxisOrFlat({ rank }: View, axis: unknown, mode: IndexMode = 'raise'): OnAxes {
  return axis === null ? onAllAxes(rank, mode) : onAxis(toAxis(axis, rank), { mode });
}
