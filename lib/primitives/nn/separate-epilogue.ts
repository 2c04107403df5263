// A layer's epilogue as primitives of their own, for a transform that must see its steps.

import { workingFloat } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { ADD, MULTIPLY } from '../elementwise/common.js';
import { elementwise } from '../elementwise/define.js';
import { scalarView } from '../support/constants.js';
import { castTo } from '../support/copy.js';
import { type LayerAttributes, PARAMETERS } from './epilogue.js';

/** The attributes of a layer that only sums, in the dtype that it computes in. */
export function onlySums({ dtype }: Pick<LayerAttributes, 'dtype'>): LayerAttributes {
  return { dtype: workingFloat(dtype), hasScale: false, hasBias: false, activation: undefined };
}

/** The `lists` must broadcast against the sums. */
export function finished(
  sums: View,
  lists: readonly View[],
  { dtype, hasScale, hasBias, activation }: LayerAttributes,
): View {
  const working = { dtype: sums.dtype };
  let value = sums;
  if (hasScale) value = MULTIPLY([value, lists[0]], working);
  if (hasBias) value = ADD([value, lists[lists.length - 1]], working);
  if (activation !== undefined) {
    const parameter = PARAMETERS[activation];
    const operands = parameter === undefined ? [] : [scalarView(parameter, sums.dtype)];
    value = elementwise(activation)([value, ...operands], working);
  }
  return castTo(value, dtype);
}
