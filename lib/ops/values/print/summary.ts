/** Which elements of an array are shown. No others are read. */

import type { Scalar } from '../../../../types/dtype.js';
import type { NDArray } from '../../../core/ndarray.js';
import { range } from '../../../core/shape.js';
import { formatElements } from './elements.js';
import type { PrintSettings } from './options.js';

/** A broadcast view may have more elements than any string could hold. */
const MOST_PRINTED = 1_000_000;
/** Keeping the ends of each axis leaves too much of many short axes, so this bounds a summary. */
const SUMMARY_BUDGET = 10_000;

/** Stands for the entries of an axis that a summary leaves out. */
export const GAP = -1;

export interface Shown {
  /** For each axis, the indices to show, with `GAP` where some are left out. */
  readonly axes: readonly (readonly number[])[];
  /** The text of the next element that is shown, in C order. */
  nextWord(): string;
}

export function isSummarised(x: NDArray, { threshold }: PrintSettings): boolean {
  return x.size > Math.min(threshold, MOST_PRINTED);
}

/** `x` must not be empty. */
export function shownOf(x: NDArray, settings: PrintSettings): Shown {
  const axes = isSummarised(x, settings)
    ? summaryIndices(x.shape, Math.min(settings.edgeitems, MOST_PRINTED / 2))
    : x.shape.map(range);
  const words = formatElements(readShown(x, axes), x.dtype, settings).values();
  return { axes, nextWord: (): string => words.next().value as string };
}

function summaryIndices(shape: readonly number[], edge: number): number[][] {
  // The budget grows with the edges, so that they show in full for the usual ranks.
  const budget = Math.min(Math.max(SUMMARY_BUDGET, (2 * edge) ** 4), MOST_PRINTED);
  // Inner axes are served first. Once the budget is spent, outer ones show one entry.
  const axes: number[][] = [];
  let shown = 1;
  for (const length of [...shape].reverse()) {
    const count = Math.min(length, 2 * edge);
    shown *= count;
    if (shown > budget && length > 1) axes.unshift([0, GAP]);
    else if (count === length) axes.unshift(range(length));
    else axes.unshift([...range(edge), GAP, ...range(edge).map((at) => length - edge + at)]);
  }
  return axes;
}

function readShown(x: NDArray, axes: readonly number[][]): Scalar[] {
  const values: Scalar[] = [];
  const visit = (position: number[]): void => {
    const indices = axes[position.length];
    if (indices === undefined) values.push(x.item(...position));
    else for (const index of indices) if (index !== GAP) visit([...position, index]);
  };
  visit([]);
  return values;
}
