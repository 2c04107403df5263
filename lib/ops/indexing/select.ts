// Ops that take each element from one of several arrays.

import type { DType } from '../../../types/dtype.js';
import { dtypes, requireReal } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { broadcastAll, padShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { choose as chooseByFlag } from '../../primitives/elementwise/common.js';
import { GATHER_IN_LANES } from '../../primitives/indexing/gather.js';
import { STACK } from '../../primitives/shape/concatenate.js';
import { CAST, castTo } from '../../primitives/support/copy.js';
import { broadcasted, reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice, toList } from '../support/arguments.js';
import { type ResultOfList, resultDType } from '../support/common-dtype.js';
import { toView, toViewOfRank } from '../support/convert.js';
import { operandView, toOperand } from '../support/operands.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { PUBLIC_MODES, type PublicMode } from './positions.js';

function toEach<T>(list: unknown, what: string, convert: (entry: unknown) => T): T[] {
  if (!Array.isArray(list)) fail('ERR_ND_ARGUMENT', `${what} must be a list, got ${show(list)}`);
  const entries = toList(list, what, (entry) => convert(entry));
  return entries.length > 0 ? entries : fail('ERR_ND_VALUE', `${what} must not be empty`);
}

function toCondition(value: unknown): View {
  const view = toView(value);
  if (view.dtype === dtypes.bool) return view;
  return fail('ERR_ND_DTYPE', `each condition must be bool, got ${view.dtype.name}`);
}

export interface SelectOptions<F extends ArrayLike = ArrayLike> {
  /** The value where no condition is true. It is promoted and broadcast like a choice. @default 0 */
  default?: F;
}

/**
 * Each element from the choice whose condition is the first to be true there. The conditions and the
 * choices are broadcast together.
 * @example
 * const x = nd.arange(5);
 * nd.select([x.less(2), x.less(4)], [x, x.multiply(10)], { default: -1 }) // => [0, 1, 20, 30, -1]
 */
export const select = op(
  'select',
  <const Xs extends readonly ArrayLike[], const F extends ArrayLike = bigint>(
    conditions: readonly ArrayLike[],
    choices: Xs,
    options?: SelectOptions<F>,
  ): NDArray<ResultOfList<[...Xs, NoInfer<F>]>> => {
    // As a bigint, the default leaves choices that are all bigints in int64.
    const { default: fallback = 0n } = readOptions(options, ['default']);
    const flags = toEach(conditions, 'conditions', toCondition);
    const operands = toEach(choices, 'choices', toOperand);
    if (flags.length !== operands.length) {
      fail('ERR_ND_SHAPE', `${flags.length} conditions do not match ${operands.length} choices`);
    }
    operands.push(toOperand(fallback));
    const dtype = resultDType(operands);
    const values = operands.map((operand) => operandView(operand, dtype));
    const shape = broadcastAll([...flags, ...values].map((view) => view.shape));
    // From the last condition to the first, so that an earlier one overwrites a later one.
    const last = flags.length - 1;
    const result = chooseByFlag(
      broadcasted(flags[last], shape),
      values[last],
      values[last + 1],
      dtype,
    );
    for (let at = last - 1; at >= 0; at--)
      chooseByFlag(flags[at], values[at], result, dtype, result);
    return wrap(result);
  },
);

/** The choices along the first axis of one array. */
function stackChoices(choices: unknown): View {
  if (!Array.isArray(choices)) return toViewOfRank(choices, 1);
  const operands = toEach(choices, 'choices', toOperand);
  const dtype = resultDType(operands);
  const views = operands.map((operand) => operandView(operand, dtype));
  const shape = broadcastAll(views.map((view) => view.shape));
  return STACK(
    views.map((view) => broadcasted(view, shape)),
    { axis: 0, dtype },
  );
}

export interface ChooseOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * Whether an index that names no choice throws, wraps around or is clipped. A negative one names
   * none.
   * @default 'raise'
   */
  mode?: PublicMode;
}

type Chosen<Xs> = ResultOfList<Xs extends readonly unknown[] ? [...Xs] : [Xs]>;

/**
 * Each element from the choice that `indices` names there. The choices are a list, or lie along the
 * first axis of an array, and are broadcast with the indices.
 * @example nd.choose([0, 2, 1], [[1, 2, 3], [10, 20, 30], -1]) // => [1, -1, 30]
 */
export const choose = op(
  'choose',
  <const Xs extends ArrayLike, O extends DType = Chosen<Xs>>(
    indices: ArrayLike,
    choices: Xs,
    options?: ChooseOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { mode: name, out } = readOptions(options, ['mode', 'out']);
    const mode = toChoice(name, 'mode', PUBLIC_MODES, 'raise');
    const given = toView(indices);
    requireReal(given.dtype, 'indices');
    const picks = given.dtype === dtypes.bool ? castTo(given, dtypes.int64) : given;
    const stacked = stackChoices(choices);
    const [count, ...each] = stacked.shape;
    if (count === 0) fail('ERR_ND_VALUE', 'choices must not be empty');
    const { length: rank } = broadcastAll([picks.shape, each]);
    const inputs = [
      reshaped(stacked, [count, ...padShape(each, rank)]),
      reshaped(picks, padShape(picks.shape, rank + 1)),
    ];
    const chosen = GATHER_IN_LANES(inputs, {
      axis: 0,
      mode: mode === 'raise' ? 'nonNegative' : mode,
    });
    const result = reshaped(chosen, chosen.shape.slice(1));
    return resultOf(
      out,
      out === undefined ? result : CAST([result], { dtype: result.dtype }, toOut(out)),
    );
  },
);
