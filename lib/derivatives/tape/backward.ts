// The backward pass: it goes through a tape's steps from the last, and adds up each variable's cotangent.

import { fail } from '../../core/errors.js';
import { createHandle, isNDArray, type NDArray, viewOf } from '../../core/ndarray.js';
import { range, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { closeScope, openScope, wrap } from '../../memory/scope.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { ADD } from '../../primitives/elementwise/common.js';
import { SUM } from '../../primitives/reductions/sum.js';
import { castTo, copyOf } from '../../primitives/support/copy.js';
import { complexPart, reshaped } from '../../primitives/support/views.js';
import { type Share, ZERO } from '../rule.js';
import type { Step, Variable } from './step.js';

/** A share in its variable's shape and dtype. */
function fitted(share: View, { shape, dtype }: Variable): View {
  let view = share;
  if (view.dtype.kind === 'complex' && dtype.kind !== 'complex') view = complexPart(view, 0);
  if (sameShape(view.shape, shape)) return castTo(view, dtype);
  const lead = view.rank - shape.length;
  const axes = range(view.rank).filter((axis) => view.shape[axis] !== (shape[axis - lead] ?? 1));
  if (axes.length > 0) view = SUM([view], { axes, keepdims: true, dtype: view.dtype });
  return castTo(reshaped(view, shape), dtype);
}

interface Total {
  /** No scope owns it. */
  readonly array: NDArray;
  /** Whether nothing else refers to its memory, so that it may be written. */
  readonly isOwned: boolean;
}

class Cotangents {
  readonly #totals = new Map<Variable, Total>();

  get(variable: Variable | undefined): Total | undefined {
    return variable && this.#totals.get(variable);
  }

  add(variable: Variable, share: NDArray, isOwned = false): void {
    const view = fitted(viewOf(share), variable);
    const known = this.#totals.get(variable);
    if (known === undefined)
      this.#set(variable, view, isOwned || view.storage !== viewOf(share).storage);
    else this.#set(variable, ADD([viewOf(known.array), view], { dtype: variable.dtype }), true);
  }

  /** The total so far, in memory of its own. */
  owned(variable: Variable): NDArray {
    const known = this.#totals.get(variable);
    if (known?.isOwned) return known.array;
    const view = known ? copyOf(viewOf(known.array)) : zerosView(variable.shape, variable.dtype);
    return this.#set(variable, view, true);
  }

  drop(variable: Variable): void {
    this.#totals.get(variable)?.array.dispose();
    this.#totals.delete(variable);
  }

  dropAll(): void {
    for (const variable of this.#totals.keys()) this.drop(variable);
  }

  #set(variable: Variable, view: View, isOwned: boolean): NDArray {
    const array = createHandle(view);
    this.drop(variable);
    this.#totals.set(variable, { array, isOwned });
    return array;
  }
}

/** Whether the share is all of the total under another view, and so may take over its memory. */
function inherits(share: Share, shares: readonly Share[], total: Total | undefined): boolean {
  if (!total?.isOwned || !isNDArray(share)) return false;
  const [view, whole] = [viewOf(share), viewOf(total.array)];
  const isInside = (each: Share): boolean =>
    !isNDArray(each) || viewOf(each).storage === whole.storage;
  const isOnly = shares.filter((each) => each !== ZERO && isInside(each)).length === 1;
  return view.storage === whole.storage && view.size === whole.size && view.isWritable && isOnly;
}

function pullStep(step: Step, totals: Cotangents): void {
  if (step.writesCotangent) totals.owned(step.outputs[0] as Variable);
  const given = step.pull(step.outputs.map((output) => totals.get(output)?.array));
  const shares = step.inputs.map((input, at) => {
    const share = input === undefined ? ZERO : given[at];
    return typeof share === 'function' ? share() : share;
  });
  const first = totals.get(step.outputs[0]);
  shares.forEach((share, at) => {
    if (share === undefined) {
      fail(
        'ERR_ND_TRACE',
        `${step.op} has no derivative with respect to one of its arrays; pass that through stopGradient`,
      );
    }
    const input = step.inputs[at] as Variable;
    if (isNDArray(share)) totals.add(input, share, at === 0 && inherits(share, shares, first));
    else share?.addTo(totals.owned(input));
  });
}

/**
 * The cotangents of `wanted`, each in new memory, from those of some results. With `isLast`, saved
 * values are released as soon as they have been used.
 */
export function pullBack(
  steps: readonly Step[],
  seeds: readonly [Variable | undefined, NDArray][],
  wanted: readonly Variable[],
  isLast: boolean,
): NDArray[] {
  const totals = new Cotangents();
  try {
    for (const [variable, seed] of seeds) if (variable !== undefined) totals.add(variable, seed);
    for (let at = steps.length - 1; at >= 0; at--) {
      const step = steps[at];
      const mark = openScope();
      try {
        if (step.outputs.some((output) => totals.get(output))) pullStep(step, totals);
      } finally {
        closeScope(mark, undefined);
      }
      for (const output of step.outputs) if (output !== undefined) totals.drop(output);
      if (isLast) for (const saved of step.saved) saved.release();
    }
    return wanted.map((variable) => {
      const mark = openScope();
      let result: NDArray | undefined;
      try {
        const view = viewOf(totals.owned(variable));
        result = wrap(view.isDense() ? view : copyOf(view));
        totals.drop(variable);
        return result;
      } finally {
        closeScope(mark, result);
      }
    });
  } finally {
    totals.dropAll();
  }
}
