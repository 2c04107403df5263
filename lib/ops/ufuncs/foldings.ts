// What `reduce`, `accumulate` and `reduceat` need to know of each op that they take.

import type { DType, Scalar } from '../../../types/dtype.js';
import type { Results, Rule } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { widenHalf } from '../../core/promotion.js';
import { limitOf } from '../../core/scalar.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { BLANK } from '../../primitives/creation/blank.js';
import type { Combine } from '../../primitives/reductions/accumulate.js';
import { castTo } from '../../primitives/support/copy.js';
import { type BinaryOp, binaryOps } from '../elementwise/binary.js';
import type { BinaryRules } from '../elementwise/binary-rules.js';
import { chooseDType, type TotalOf, totalDType } from '../reductions/accumulator.js';
import { toChoice } from '../support/arguments.js';
import { RULES } from '../support/operands.js';

/** How the dtype of each fold follows from its input's: by the op's own rule, or as a sum's does. */
const FOLD_RULES = {
  add: 'total',
  multiply: 'total',
  minimum: 'same',
  maximum: 'same',
  fmin: 'same',
  fmax: 'same',
  logicalAnd: 'logical',
  logicalOr: 'logical',
  logicalXor: 'logical',
  bitwiseAnd: 'same',
  bitwiseOr: 'same',
  bitwiseXor: 'same',
  gcd: 'noBool',
  lcm: 'noBool',
  hypot: 'float',
  logaddexp: 'float',
  logaddexp2: 'float',
} as const;

/** The name of a binary op that gives the same answer in any order, and so can fold an axis. */
export type FoldingOpName = keyof typeof FOLD_RULES;

export type Folded<N extends FoldingOpName, D extends DType> = N extends 'add' | 'multiply'
  ? TotalOf<D>
  : Results<D>[BinaryRules[N]];

export interface Folding {
  readonly name: FoldingOpName;
  readonly rule: Rule | 'total';
  readonly apply: BinaryOp<Rule>;
}

const NAMES = Object.keys(FOLD_RULES) as FoldingOpName[];

export function toFolding(op: unknown): Folding {
  const name = toChoice(op, 'op', NAMES);
  return { name, rule: FOLD_RULES[name], apply: binaryOps.get(name) as BinaryOp<Rule> };
}

/** The ops that have a kernel for `accumulate` and `reduceat`, with the name that it knows them by. */
export const COMBINES: Readonly<Record<string, Combine | undefined>> = {
  add: 'add',
  multiply: 'multiply',
  minimum: 'minimum',
  maximum: 'maximum',
  fmin: 'fmin',
  fmax: 'fmax',
  logicalAnd: 'minimum',
  logicalOr: 'maximum',
  logicalXor: 'bitwiseXor',
  bitwiseAnd: 'bitwiseAnd',
  bitwiseOr: 'bitwiseOr',
  bitwiseXor: 'bitwiseXor',
};

/** The value that leaves a result as it is, but for the sign that `gcd`, `lcm` and `hypot` drop. */
export function neutralOf(name: string, dtype: DTypeInfo): Scalar {
  if (name === 'bitwiseAnd') return dtype.kind === 'signed' ? -1 : limitOf(dtype, Infinity);
  if (name.startsWith('logaddexp')) return -Infinity;
  return name === 'logicalAnd' || name === 'lcm' ? 1 : 0;
}

/** The dtype of the result, which the input is cast to. It throws if the op is not defined for it. */
export function foldedDType(
  { rule, apply }: Folding,
  input: DTypeInfo,
  requested: unknown,
  out: unknown,
): DTypeInfo {
  if (rule === 'total') return totalDType(input, requested, out);
  const own = rule === 'logical' ? dtypes.bool : input;
  const dtype = requested === undefined ? RULES[rule](own) : chooseDType(own, own, requested, out);
  if (RULES[rule](dtype) !== dtype) {
    fail('ERR_ND_DTYPE', `the result cannot be computed as ${dtype.name}`);
  }
  // An axis of one element never reaches the op, which would otherwise refuse the dtype.
  const nothing = wrap(BLANK([], { shape: [0], dtype }));
  apply(nothing, nothing);
  return dtype;
}

/** The input of a fold that is made of elementwise steps. Half types round only at the end. */
export function toSteps(source: View, dtype: DTypeInfo): NDArray {
  return wrap(castTo(castTo(source, dtype), widenHalf(dtype)));
}
