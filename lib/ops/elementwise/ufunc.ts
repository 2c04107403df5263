// The binary ops that have NumPy's ufunc methods, as in `add.reduce`. The methods build on the
// reductions, so lib/ops/ufuncs/methods.ts adds them, to the functions and to these interfaces.

import type { Rule } from '../../../types/promotion.js';
import { type BinaryBody, type BinaryOp, binary } from './binary.js';

/** How the dtype of a fold follows from its input's: by a rule of promotion, or as a sum's does. */
export type FoldRule = Rule | 'total';

export interface Ufunc<R extends Rule> extends BinaryOp<R> {}

/** Apart from `Ufunc`, whose call signature must be inherited only once for methods to infer it. */
// biome-ignore lint/suspicious/noEmptyInterface: it gets its member later
export interface Updating {}

/** One whose updates can be applied in place, index by index. */
export interface UpdatingUfunc<R extends Rule> extends Ufunc<R>, Updating {}

/** One that gives the same answer in any order, and so can fold an axis. */
// biome-ignore lint/correctness/noUnusedVariables: its methods use `F`
export interface FoldingUfunc<R extends Rule, F extends FoldRule = R> extends Ufunc<R> {}

export interface FullUfunc<R extends Rule, F extends FoldRule = R>
  extends FoldingUfunc<R, F>,
    Updating {}

interface Kinds<R extends Rule> {
  plain: Ufunc<R>;
  updating: UpdatingUfunc<R>;
  folding: FoldingUfunc<R>;
  extreme: FullUfunc<R>;
  total: FullUfunc<R, 'total'>;
}

export type UfuncKind = keyof Kinds<Rule>;

export interface UfuncInfo {
  readonly kind: UfuncKind;
  readonly name: string;
  readonly rule: Rule;
  readonly apply: BinaryOp<Rule>;
}

export const ufuncs: UfuncInfo[] = [];

/** As `binary`, with the methods of that kind. A stub has none, so the op must be in the core. */
export function ufunc<K extends UfuncKind, R extends Rule>(
  kind: K,
  name: string,
  rule: R,
  body?: BinaryBody,
): Kinds<R>[K] {
  const apply = binary<Rule>(name, rule, body);
  ufuncs.push({ kind, name, rule, apply });
  return apply as Kinds<R>[K];
}
