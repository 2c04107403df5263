import { dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';
import { mapRows } from '../support/panels.js';
import { ARGSORT_KERNEL } from './argsort.js';
import { sortRows } from './sort.js';

export interface PartitionAttributes {
  readonly axis: number;
  /** The indices whose elements go where a sort would put them: distinct, and ascending. */
  readonly ranks: readonly number[];
}

const VALUES_KERNEL = kernel<{ ranks: readonly number[] }>('partition');
const INDICES_KERNEL = kernel<{ rank: number }>('argpartition');

/** With more ranks to place than this, a sort is as quick. */
const MAX_RANKS = 64;

/** Each lane with no larger element before any of the ranks, and no smaller one after. */
export const PARTITION = primitive<PartitionAttributes>({
  name: 'partition',
  result: (inputs) => ({ shape: inputs[0].shape, dtype: inputs[0].dtype }),
  lower(target, [source], { axis, ranks }) {
    const selects = source.dtype.kind !== 'complex' && ranks.length <= MAX_RANKS;
    mapRows(target, source, [axis], (rows, input) =>
      selects ? emit(VALUES_KERNEL, [rows], [input], { ranks }) : sortRows(rows, input, false),
    );
  },
});

/** The indices that partition each lane. */
export const ARGPARTITION = primitive<PartitionAttributes>({
  name: 'argpartition',
  result: (inputs) => ({ shape: inputs[0].shape, dtype: dtypes.int64 }),
  lower(target, [source], { axis, ranks }) {
    const selects = source.dtype.kind !== 'complex' && ranks.length === 1;
    mapRows(target, source, [axis], (rows, input) =>
      selects
        ? emit(INDICES_KERNEL, [rows], [input], { rank: ranks[0] })
        : emit(ARGSORT_KERNEL, [rows], [input], { descending: false }),
    );
  },
});
