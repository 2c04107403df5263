// The kinds of step: a call of a primitive, a write to part of an array, and a dead end.

import { fail, running } from '../../core/errors.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { copyInto } from '../../primitives/support/assign.js';
import { scalarView } from '../../primitives/support/constants.js';
import { copyOf } from '../../primitives/support/copy.js';
import type { Call, Primitive } from '../../primitives/support/primitive.js';
import { perform } from '../../primitives/support/stack.js';
import { type Backward, type Rule, type Saves, type Shares, ZERO } from '../rule.js';
import type { Saved, SavedValues } from './saved.js';
import { type Step, type Variable, variableLike } from './step.js';

type Variables = readonly (Variable | undefined)[];

/** Differentiates a formula at some inputs. It is given here, since it needs a tape of its own. */
export type Through = (
  formula: Parameters<Backward['through']>[0],
  backward: Pick<Backward, 'inputs' | 'wanted' | 'cotangents'>,
) => Shares;

function savesInput(saves: Saves, index: number, wanted: readonly boolean[]): boolean {
  if (typeof saves !== 'string') return saves.includes(index);
  if (saves === 'others') return wanted.some((isWanted, at) => isWanted && at !== index);
  return saves === 'inputs' || saves === 'all';
}

function performOn(primitive: Primitive, inputs: readonly NDArray[], attributes: unknown): View {
  return perform({ primitive, inputs: inputs.map(viewOf), attributes, out: undefined })[0];
}

export function callStep(
  call: Call,
  resultViews: readonly View[],
  [inputs, outputs]: [Variables, Variables],
  rule: Rule,
  values: SavedValues,
  through: Through,
): Step {
  const { primitive, attributes } = call;
  const saves = typeof rule.saves === 'function' ? rule.saves(call as Call<never>) : rule.saves;
  const types = call.inputs.map(variableLike);
  const wanted = inputs.map((input) => input !== undefined);
  const savedInputs = call.inputs.map((view, at) =>
    savesInput(saves, at, wanted) ? values.save(view) : undefined,
  );
  const savedResults =
    saves === 'results' || saves === 'all' ? resultViews.map((view) => values.save(view)) : [];
  const arraysOf = (list: readonly (Saved | undefined)[]): NDArray[] =>
    list.map((saved) => saved?.array as NDArray);
  return {
    op: running.op,
    inputs,
    outputs,
    saved: [...savedInputs.filter((saved) => saved !== undefined), ...savedResults],
    pull(cotangents) {
      const backward: Backward = {
        attributes,
        types,
        inputs: arraysOf(savedInputs),
        results: arraysOf(savedResults),
        g: cotangents[0] as NDArray,
        cotangents,
        wanted,
        again: (arrays, changes) =>
          wrap(
            performOn(
              primitive,
              arrays,
              changes ? { ...(attributes as object), ...changes } : attributes,
            ),
          ),
        through: (formula) => through(formula, backward),
      };
      return rule.pull(backward as Backward<never>);
    },
  };
}

/** `whole` is `before`, with `part` in the place of the view that `origin` makes. */
export function writeStep(
  { primitive, attributes }: Call,
  isAll: boolean,
  [before, part, whole]: [Variable | undefined, Variable | undefined, Variable],
): Step {
  return {
    op: running.op,
    inputs: isAll ? [part] : [before, part],
    outputs: [whole],
    saved: [],
    writesCotangent: !isAll && before !== undefined,
    pull(cotangents) {
      const g = cotangents[0] as NDArray;
      const place = performOn(primitive, [g], attributes);
      if (isAll) return [wrap(place)];
      if (before === undefined) return [ZERO, wrap(place)];
      const share = part === undefined ? ZERO : wrap(copyOf(place));
      copyInto(place, scalarView(0, place.dtype));
      return [g, share];
    },
  };
}

/** It throws, but only if the result of the function turns out to depend on `outputs`. */
export function refusingStep(outputs: Variables, message: string): Step {
  return {
    op: running.op,
    inputs: [],
    outputs,
    saved: [],
    pull: () => fail('ERR_ND_TRACE', message),
  };
}
