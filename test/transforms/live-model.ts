// A matrix with a plain JavaScript twin, and the ways in which live-model.test.ts writes to both.

import * as nd from 'stridewise';
import type { Dice } from '../support/dice.mjs';

export type Matrix = nd.NDArray<'float64'>;

/** For each position along an axis, its distance in elements from the start of the memory. */
type Axis = readonly number[];

const count = (length: number, step = 1): number[] => Array.from({ length }, (_, at) => at * step);

function randomSlice(dice: Dice, axis: Axis): [index: string, kept: Axis] {
  const start = dice.below(axis.length);
  const length =
    1 + dice.below(dice.oneIn(2) ? axis.length - start : Math.min(2, axis.length - start));
  const kept = axis.slice(start, start + length);
  if (dice.oneIn(6)) return [`${start}:${start + length}:2`, kept.filter((_, at) => at % 2 === 0)];
  if (dice.oneIn(6))
    return [`${start + length - 1}:${start > 0 ? start - 1 : ''}:-1`, kept.reverse()];
  return [`${start}:${start + length}`, kept];
}

export class Modelled {
  private constructor(
    readonly array: Matrix,
    private readonly memory: Float64Array,
    private readonly axes: readonly [Axis, Axis],
    /** What took it from its parent. */
    readonly index = '',
  ) {}

  static create(rows: number, columns: number, isExposed: boolean): Modelled {
    const memory = new Float64Array(rows * columns).map((_, at) => at);
    const shared = nd.asarray(memory.slice(), { shape: [rows, columns] });
    const array = isExposed ? shared : shared.copy();
    return new Modelled(array, memory, [count(rows, columns), count(columns)]);
  }

  get rows(): number {
    return this.axes[0].length;
  }

  get columns(): number {
    return this.axes[1].length;
  }

  transposed(): Modelled {
    return new Modelled(this.array.T, this.memory, [this.axes[1], this.axes[0]]);
  }

  randomPart(dice: Dice): Modelled {
    const [rowIndex, rows] = dice.oneIn(6) ? [':', this.axes[0]] : randomSlice(dice, this.axes[0]);
    const [columnIndex, columns] = dice.oneIn(4)
      ? randomSlice(dice, this.axes[1])
      : [':', this.axes[1]];
    const index = `${rowIndex}, ${columnIndex}`;
    return new Modelled(this.array.get(index), this.memory, [rows, columns], index);
  }

  values(): Float64Array {
    const values = new Float64Array(this.rows * this.columns);
    let at = 0;
    for (const row of this.axes[0])
      for (const column of this.axes[1]) values[at++] = this.memory[row + column];
    return values;
  }

  /** Changes the twin. `next` gives nothing for an element that stays. */
  update(next: (row: number, column: number, old: number) => number | undefined): void {
    const { memory, axes } = this;
    for (let row = 0; row < axes[0].length; row++) {
      for (let column = 0; column < axes[1].length; column++) {
        const at = axes[0][row] + axes[1][column];
        memory[at] = next(row, column, memory[at]) ?? memory[at];
      }
    }
  }
}

type Write = (x: Modelled, dice: Dice, value: number) => void;

/** A few positions along an axis, and the same as indices of which some are negative. */
function randomIndices(dice: Dice, size: number): [positions: number[], indices: number[]] {
  const positions = count(1 + dice.below(2)).map(() => dice.below(size));
  return [positions, positions.map((position) => (dice.oneIn(2) ? position - size : position))];
}

const addInPlace = nd.compile((x: nd.NDArray, value: nd.NDArray) => void x.add(value, { out: x }));
const setRows = nd.compile((x: nd.NDArray, rows: nd.NDArray, value: nd.NDArray) => {
  x.set(rows, value);
  x.set(-1, -1, value.subtract(1));
});

export const WRITES: Record<string, Write> = {
  fill(x, _, value) {
    x.array.fill(value);
    x.update(() => value);
  },
  element(x, dice, value) {
    const [row, column] = dice.oneIn(2) ? [0, 0] : [x.rows - 1, x.columns - 1];
    x.array.set(row, column, dice.oneIn(2) ? value : nd.array(value));
    x.update((i, j) => (i === row && j === column ? value : undefined));
  },
  out(x, _, value) {
    x.array.add(value, { out: x.array });
    x.update((_i, _j, old) => old + value);
  },
  reduction(x, _, value) {
    nd.full([2, x.rows, x.columns], value).sum({ axis: 0, out: x.array });
    x.update(() => 2 * value);
  },
  deferredValue(x, _, value) {
    const old = x.values();
    x.array.set('...', x.array.get('::-1').add(value));
    x.update((i, j) => old[(x.rows - 1 - i) * x.columns + j] + value);
  },
  rows(given, dice, value) {
    const x = dice.oneIn(3) ? given.transposed() : given;
    const [rows, indices] = randomIndices(dice, x.rows);
    x.array.set(nd.array(indices, { dtype: dice.pick(['int64', 'int32', 'float64']) }), value);
    x.update((i) => (rows.includes(i) ? value : undefined));
  },
  columns(x, dice, value) {
    const [columns, indices] = randomIndices(dice, x.columns);
    x.array.set(':', indices, value);
    x.update((_, j) => (columns.includes(j) ? value : undefined));
  },
  points(x, dice, value) {
    const [rows, indices] = randomIndices(dice, x.rows);
    const column = dice.below(x.columns);
    x.array.set(indices, [column], value);
    x.update((i, j) => (rows.includes(i) && j === column ? value : undefined));
  },
  flat(x, dice, value) {
    const [places, indices] = randomIndices(dice, x.rows * x.columns);
    nd.putAlongAxis(x.array, indices, value, null);
    x.update((i, j) => (places.includes(i * x.columns + j) ? value : undefined));
  },
  lanes(x, dice, value) {
    const [[row], [index]] = randomIndices(dice, x.rows);
    nd.putAlongAxis(x.array, nd.full([1, x.columns], index), value, 0);
    x.update((i) => (i === row ? value : undefined));
  },
  rowMask(x, dice, value) {
    const [rows] = randomIndices(dice, x.rows);
    x.array.set(nd.zeros(x.rows, { dtype: 'bool' }).set(rows, true), value);
    x.update((i) => (rows.includes(i) ? value : undefined));
  },
  elementMask(x, dice, value) {
    const [places] = randomIndices(dice, x.rows * x.columns);
    const flags = nd.zeros(x.array.size, { dtype: 'bool' }).set(places, true);
    x.array.set(flags.reshape(x.array.shape), value);
    x.update((i, j) => (places.includes(i * x.columns + j) ? value : undefined));
  },
  deferredMask(x, dice, value) {
    const least = dice.pick(x.values());
    x.array.set(x.array.greater(least), value);
    x.update((_i, _j, old) => (old > least ? value : undefined));
  },
  compiled(x, _, value) {
    addInPlace(x.array, nd.array(value));
    x.update((_i, _j, old) => old + value);
  },
  compiledRows(x, dice, value) {
    const [rows, indices] = randomIndices(dice, x.rows);
    setRows(x.array, nd.array(indices), nd.array(value));
    x.update((i) => (rows.includes(i) ? value : undefined));
    x.update((i, j) => (i === x.rows - 1 && j === x.columns - 1 ? value - 1 : undefined));
  },
  data(x, dice, value) {
    // Rarely the first time, since the array is exposed from then on.
    if (x.array.isPrivate && !dice.oneIn(4)) return;
    const row = dice.below(x.rows);
    x.array.get(row, ':1').data[0] = value;
    x.update((i, j) => (i === row && j === 0 ? value : undefined));
  },
};
