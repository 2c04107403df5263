// The `reduction` option, which every loss has.

import type { DTypeInfo } from '../core/dtype.js';
import { range } from '../core/shape.js';
import type { View } from '../core/view.js';
import { toChoice } from '../ops/support/arguments.js';
import { DIVIDE } from '../primitives/elementwise/common.js';
import { SUM } from '../primitives/reductions/sum.js';
import { scalarView } from '../primitives/support/constants.js';
import { castTo } from '../primitives/support/copy.js';

export interface LossOptions {
  /** Whether to give the mean of the losses, their sum, or each of them. @default 'mean' */
  reduction?: 'mean' | 'sum' | 'none';
}

export type LossReduction = NonNullable<LossOptions['reduction']>;

export function toLossReduction(value: unknown): LossReduction {
  return toChoice(value, 'reduction', ['mean', 'sum', 'none'], 'mean');
}

function sumOfAll(x: View, dtype: DTypeInfo): View {
  return SUM([x], { axes: range(x.rank), keepdims: false, dtype });
}

/** The result has dtype `as`. A mean is over all the losses, or over those that `counted` marks. */
export function reduceLosses(
  losses: View,
  reduction: LossReduction,
  as: DTypeInfo,
  counted?: View,
): View {
  if (reduction === 'none') return castTo(losses, as);
  const { dtype, size } = losses;
  const total = sumOfAll(losses, dtype);
  if (reduction === 'sum') return castTo(total, as);
  const count = counted === undefined ? scalarView(size, dtype) : sumOfAll(counted, dtype);
  return DIVIDE([total, count], { dtype, as });
}
