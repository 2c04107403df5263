// The norms that measure their input. Their inputs are the array, then its weight if it has one,
// and then its bias if it has one.

import { quotientOf, workingFloat } from '../../core/promotion.js';
import { asPlainInteger, range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { OUT_APART_FROM_INPUTS, primitive } from '../support/define.js';
import type { Layout } from '../support/layout.js';
import { mapRows } from '../support/panels.js';
import type { Apply, ArrayType } from '../support/primitive.js';
import { flat, writePacked } from '../support/rows.js';

export interface Norm {
  /** What is added to the variance. */
  readonly epsilon: number;
  readonly hasWeight: boolean;
  readonly hasBias: boolean;
}

/** A lane is the last `laneRank` axes, whose shape the weight and the bias have. */
export interface LaneNorm extends Norm {
  readonly laneRank: number;
}

export interface GroupNorm extends Norm {
  readonly groups: number;
  readonly layout: Layout;
}

const LAYER_KERNEL = kernel<Norm & { centres: boolean }>('layerNorm');
const GROUP_KERNEL = kernel<Norm & { channels: number; groups: number; channelsLast: boolean }>(
  'groupNorm',
);

const typeOfResult = ([x]: readonly View[]): ArrayType => ({
  shape: x.shape,
  dtype: quotientOf(x.dtype),
});

function laneNorm(name: string, centres: boolean): Apply<LaneNorm> {
  return primitive<LaneNorm>({
    name,
    writesTo: OUT_APART_FROM_INPUTS,
    result: typeOfResult,
    lower(target, [x, ...affine], { laneRank, epsilon, hasWeight, hasBias }) {
      const working = workingFloat(x.dtype);
      const lists = affine.map((each) => flat(each, working));
      const parameters = { epsilon, centres, hasWeight, hasBias };
      const write = (rows: View, input: View): void =>
        emit(LAYER_KERNEL, [rows], [input, ...lists], parameters);
      mapRows(target, x, range(x.rank).slice(x.rank - laneRank), write, working);
    },
  });
}

/** `(x - mean) / sqrt(variance + epsilon) * weight + bias` in each lane. */
export const LAYER_NORM = laneNorm('layerNorm', true);

/** `x / sqrt(mean(x²) + epsilon) * weight + bias` in each lane. */
export const RMS_NORM = laneNorm('rmsNorm', false);

/**
 * As `LAYER_NORM`, over each group of adjacent channels of each item along axis 0. The weight and
 * the bias have an element for each channel.
 */
export const GROUP_NORM = primitive<GroupNorm>({
  name: 'groupNorm',
  result: typeOfResult,
  lower(target, [x, ...affine], { groups, layout, epsilon, hasWeight, hasBias }) {
    if (x.size === 0) return;
    const working = workingFloat(x.dtype);
    const channelsLast = layout === 'NHWC';
    const channels = x.shape[channelsLast ? x.rank - 1 : 1];
    const count = channelsLast ? x.shape[0] : x.shape[0] * groups;
    const asRows = (packed: View): View =>
      packed.reshape([count, asPlainInteger(x.size / count)]) as View;
    const inputs = [asRows(densify(x, working)), ...affine.map((each) => flat(each, working))];
    const parameters = { channels, groups, channelsLast, epsilon, hasWeight, hasBias };
    const write = (packed: View): void => emit(GROUP_KERNEL, [asRows(packed)], inputs, parameters);
    writePacked(target, write, working);
  },
});
