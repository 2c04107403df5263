// Ops that map each lane of an array to a lane of the same length.

import type { DTypeInfo } from '../../core/dtype.js';
import { range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { closeScope, openScope } from '../../memory/scope.js';
import { seam } from '../../runtime/emit.js';
import { toRows, writeRows } from './rows.js';

const PANEL_ELEMENTS = 2 ** 19;
/** In bytes. A narrower panel would use only part of the memory that it fetches. */
const MIN_PANEL_RUN = 256;

function suitsPanels(
  target: View,
  source: View,
  axes: readonly number[],
  working = source.dtype,
): boolean {
  if (source.size < 2 * PANEL_ELEMENTS || seam.recorder !== undefined) return false;
  // An early panel must not overwrite what a later one reads.
  const [written, read] = [target.storage, source.storage];
  if (written === read || !(written.isPrivate || read.isPrivate)) return false;
  return source.dtype !== working || !source.withAxesLast(axes).isDense();
}

/** The axis along which to cut an array into panels of whole lanes, and their width, if it pays. */
function choosePanels(source: View, axes: readonly number[]): [number, number] | undefined {
  const { shape, strides, size, dtype } = source;
  const [outermost] = range(source.rank)
    .filter((axis) => shape[axis] > 1 && !axes.includes(axis))
    .sort((a, b) => Math.abs(strides[b]) - Math.abs(strides[a]));
  if (outermost === undefined) return undefined;
  const fitting = Math.floor((PANEL_ELEMENTS * shape[outermost]) / size);
  const narrowest = Math.ceil(MIN_PANEL_RUN / (Math.abs(strides[outermost] || 1) * dtype.itemSize));
  const width = Math.max(fitting, narrowest);
  return 2 * width <= shape[outermost] ? [outermost, width] : undefined;
}

/**
 * Fills each lane of `target` from the same lane of `source`, both as rows of `working` if that is
 * given. Where lanes must be copied, a large array goes in panels, whose copies stay in the cache.
 */
export function mapRows(
  target: View,
  source: View,
  axes: readonly number[],
  write: (rows: View, input: View) => void,
  working?: DTypeInfo,
): View {
  const panels = suitsPanels(target, source, axes, working) && choosePanels(source, axes);
  if (!panels) {
    const input = toRows(source, axes, working);
    return writeRows(target, axes, (rows) => write(rows, input), working);
  }
  const [axis, width] = panels;
  for (let start = 0; start < source.shape[axis]; start += width) {
    const length = Math.min(width, source.shape[axis] - start);
    const mark = openScope();
    try {
      mapRows(
        target.slice(axis, start, length),
        source.slice(axis, start, length),
        axes,
        write,
        working,
      );
    } finally {
      closeScope(mark, undefined);
    }
  }
  return target;
}
