// The peaks of some signals and their measures, while conditions thin them out.

import { dtypes } from '../../core/dtype.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { where } from '../../ops/elementwise/where.js';
import { maskPositions } from '../../primitives/indexing/mask.js';
import {
  MARK_PLATEAUS,
  PEAK_BASES,
  PEAK_CROSSINGS,
  SPAN_PLATEAUS,
  THIN_PEAKS,
} from '../../primitives/signal/peaks.js';
import { flat } from '../../primitives/support/rows.js';
import { reshaped } from '../../primitives/support/views.js';

const wrapAll = (views: readonly View[]): NDArray[] => views.map((view) => wrap(view));

/** A *position* is a place in all the signals, laid end to end. An *index* counts within one. */
export class PeakSet {
  readonly #length: number;
  readonly #samples: NDArray;
  readonly #rows: View;
  #plateauStarts: NDArray;
  #plateauEnds: NDArray;
  positions: NDArray;
  /** Each has an entry for each peak. */
  readonly measures: Record<string, NDArray> = {};

  /** The signals lie along the last axis. */
  constructor(signals: View) {
    this.#length = Math.max(signals.shape[signals.rank - 1], 1);
    const samples = flat(signals, dtypes.float64);
    this.#samples = wrap(samples);
    this.#rows = reshaped(samples, [samples.size / this.#length, this.#length]);
    const starts = maskPositions(MARK_PLATEAUS([this.#rows], undefined));
    this.#plateauStarts = wrap(starts);
    [this.positions, this.#plateauEnds] = wrapAll(SPAN_PLATEAUS([this.#rows, starts], undefined));
  }

  indicesOf(positions: NDArray): NDArray {
    return this.#rows.shape[0] === 1 ? positions : positions.remainder(this.#length);
  }

  keep(mask: NDArray): void {
    const kept = wrap(maskPositions(viewOf(mask)));
    this.positions = this.positions.take(kept);
    for (const [name, values] of Object.entries(this.measures)) {
      this.measures[name] = values.take(kept);
    }
  }

  /** Only before any peak is dropped. */
  measurePlateaus(): NDArray {
    const plateauSizes = this.#plateauEnds.subtract(this.#plateauStarts).add(1);
    const leftEdges = this.indicesOf(this.#plateauStarts);
    const rightEdges = this.indicesOf(this.#plateauEnds);
    Object.assign(this.measures, { plateauSizes, leftEdges, rightEdges });
    return plateauSizes;
  }

  measureHeights(): NDArray {
    this.measures.peakHeights = this.#heights();
    return this.measures.peakHeights;
  }

  measureThresholds(): NDArray[] {
    const heights = this.#heights();
    const [leftThresholds, rightThresholds] = [-1, 1].map((side) =>
      heights.subtract(this.#samples.take(this.positions.add(side))),
    );
    Object.assign(this.measures, { leftThresholds, rightThresholds });
    return [leftThresholds, rightThresholds];
  }

  thin(distance: number): void {
    const inputs = [this.positions, this.#heights().argsort()].map(viewOf);
    const length = this.#length;
    this.keep(wrap(THIN_PEAKS(inputs, { length, distance: Math.min(distance, length) })));
  }

  measureProminences(reach: number): NDArray {
    const attributes = { reach: Math.min(reach, this.#length) };
    const [left, right] = wrapAll(PEAK_BASES([this.#rows, viewOf(this.positions)], attributes));
    const ground = this.#samples.take(left).maximum(this.#samples.take(right));
    const prominences = this.#heights().subtract(ground);
    const [leftBases, rightBases] = [this.indicesOf(left), this.indicesOf(right)];
    Object.assign(this.measures, { prominences, leftBases, rightBases });
    return prominences;
  }

  /** Only after the prominences. */
  measureWidths(relHeight: number): NDArray {
    const { prominences, leftBases, rightBases } = this.measures;
    const origins = this.positions.subtract(this.indicesOf(this.positions));
    const widthHeights = this.#heights().subtract(prominences.multiply(relHeight));
    const inputs = [this.positions, widthHeights, leftBases.add(origins), rightBases.add(origins)];
    const [left, right] = wrapAll(PEAK_CROSSINGS([this.#rows, ...inputs.map(viewOf)], undefined));
    const leftIps = this.#crossings(left, 1, widthHeights);
    const rightIps = this.#crossings(right, -1, widthHeights);
    const widths = rightIps.subtract(leftIps);
    Object.assign(this.measures, { widths, widthHeights, leftIps, rightIps });
    return widths;
  }

  #heights(): NDArray {
    return this.#samples.take(this.positions);
  }

  /** Where the line from each `outer` sample to its neighbour towards the peak meets the level. */
  #crossings(outer: NDArray, inwards: 1 | -1, levels: NDArray): NDArray {
    const low = this.#samples.take(outer);
    const isBelow = low.less(levels);
    const rise = where(isBelow, this.#samples.take(outer.add(inwards)).subtract(low), 1);
    const fraction = where(isBelow, levels.subtract(low), 0).divide(rise);
    return this.indicesOf(outer).add(fraction.multiply(inwards));
  }
}
