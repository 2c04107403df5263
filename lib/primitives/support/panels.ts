// Lowerings that map each lane of an array to a lane of the result. Lanes that are not packed
// rows must be copied, so a large array is cut into panels: groups of lanes that fit the cache.

import type { DTypeInfo } from '../../core/dtype.js';
import { range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { closeScope, openScope } from '../../memory/scope.js';
import { toRows, writeRows } from './rows.js';

const PANEL_ELEMENTS = 2 ** 19;
/** A narrower panel would use only part of the memory that it fetches. */
const MIN_PANEL_BYTES = 256;

function suitsPanels(
  target: View,
  source: View,
  axes: readonly number[],
  working = source.dtype,
): boolean {
  if (source.size < 2 * PANEL_ELEMENTS) return false;
  // A recording would grow by several instructions for each panel.
  if (!target.storage.hasValues() || !source.storage.hasValues()) return false;
  // An early panel must not overwrite what a later one reads.
  if (target.storage.mayOverlap(source.storage)) return false;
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
  const narrowest = Math.ceil(
    MIN_PANEL_BYTES / (Math.abs(strides[outermost] || 1) * dtype.itemSize),
  );
  const width = Math.max(fitting, narrowest);
  return 2 * width <= shape[outermost] ? [outermost, width] : undefined;
}

/**
 * Fills each lane of `target` from the same lane of `source`, both as rows of `working` if that is
 * given. `write` is called once for each panel.
 */
export function mapRows(
  target: View,
  source: View,
  axes: readonly number[],
  write: (rows: View, input: View) => void,
  working?: DTypeInfo,
): void {
  const panels = suitsPanels(target, source, axes, working) && choosePanels(source, axes);
  if (!panels) {
    const input = toRows(source, axes, working);
    writeRows(target, axes, (rows) => write(rows, input), working);
    return;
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
}
