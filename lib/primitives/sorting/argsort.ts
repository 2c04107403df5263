import { dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';
import { mapRows } from '../support/panels.js';

export interface SortAttributes {
  readonly axis: number;
  readonly descending: boolean;
}

/** An optional second output gets as many of each row's sorted values as it has room for. */
export const ARGSORT_KERNEL = kernel<{ descending: boolean }>('argsort');
const RECORDS_KERNEL = kernel('argsortRecords');

/** The indices that sort each lane. Equal elements keep their order, and NaN ranks largest. */
export const ARGSORT = primitive<SortAttributes>({
  name: 'argsort',
  result: (inputs) => ({ shape: inputs[0].shape, dtype: dtypes.int64 }),
  lower: (target, inputs, attributes) =>
    mapRows(target, inputs[0], [attributes.axis], (rows, input) =>
      emit(ARGSORT_KERNEL, [rows], [input], attributes),
    ),
});

/** The indices that put the rows of a matrix in order, as words are in a dictionary. */
export const ARGSORT_RECORDS = primitive<undefined>({
  name: 'argsortRecords',
  writesTo: NO_OUT,
  result: ([{ shape }]) => ({ shape: [shape[0]], dtype: dtypes.int64 }),
  lower: (target, [records]) => emit(RECORDS_KERNEL, [target], [densify(records)]),
});
