// The parameters of a distribution, in the dtypes that its kernel reads.

import { dtypes, isInexact, requireReal } from '../core/dtype.js';
import { fail, show, showShape } from '../core/errors.js';
import { broadcastAll, broadcastsTo, checkRank, type Shape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { toShape } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { scalarView } from '../primitives/support/constants.js';
import { castTo } from '../primitives/support/copy.js';

function toParameter(value: unknown, what: string): View {
  if (value === undefined) fail('ERR_ND_ARGUMENT', `${what} is required, before the shape`);
  const view = toView(value);
  requireReal(view.dtype, what);
  return view;
}

export function toRealParameter(value: unknown, what: string): View {
  return castTo(toParameter(value, what), dtypes.float64);
}

/** In a dtype that holds it exactly. The kernel checks that floats are whole. */
export function toWholeParameter(value: unknown, what: string): View {
  if (typeof value === 'bigint' && value >= 2n ** 63n) {
    if (value > 2n ** 64n) fail('ERR_ND_VALUE', `${what} ${show(value)} has more than 64 bits`);
    return scalarView(value, value === 2n ** 64n ? dtypes.float64 : dtypes.uint64);
  }
  const view = toParameter(value, what);
  if (isInexact(view.dtype)) return castTo(view, dtypes.float64);
  return view.dtype === dtypes.uint64 ? view : castTo(view, dtypes.int64);
}

export function requireRank(view: View, rank: 0 | 1, what: string): View {
  if (view.rank === rank) return view;
  const expected = rank === 0 ? 'one number' : 'a vector';
  return fail('ERR_ND_SHAPE', `${what} must be ${expected}, got shape ${showShape(view.shape)}`);
}

/** Without a shape, one value is drawn for each combination of parameters. */
export function resultShape(given: unknown, parameters: readonly { shape: Shape }[]): Shape {
  const common = broadcastAll(parameters.map((parameter) => parameter.shape));
  if (given === undefined) return common;
  const shape = toShape(given);
  if (!broadcastsTo(common, shape)) {
    const shapes = `${showShape(common)} do not broadcast to ${showShape(shape)}`;
    fail('ERR_ND_SHAPE', `parameters of shape ${shapes}`);
  }
  return shape;
}

/** The shape of the draws, and then the length of each. */
export function shapeOfVectors(
  given: unknown,
  length: number,
  parameters: readonly { shape: Shape }[] = [],
): Shape {
  const shape = [...resultShape(given, parameters), length];
  checkRank(shape.length);
  return shape;
}
