// What a layer does to its sums while they are in the cache: a scale, a bias and an activation.

import type { DTypeInfo } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { Chain, type Value } from '../../runtime/chain.js';
import { COPY_KERNEL } from '../../runtime/kernel.js';
import { elementwise } from '../elementwise/define.js';
import { scalarView } from '../support/constants.js';
import { castTo } from '../support/copy.js';

export const ACTIVATIONS = [
  'relu',
  'relu6',
  'leakyRelu',
  'elu',
  'gelu',
  'silu',
  'mish',
  'hardsigmoid',
  'hardswish',
  'sigmoid',
  'tanh',
] as const;

export type Activation = (typeof ACTIVATIONS)[number];

/** The defaults of the activations that take a second number. */
export const PARAMETERS: Partial<Record<Activation, number>> = { leakyRelu: 0.01, elu: 1 };

/** A layer's inputs are its data, its weight, and then those of these two lists that it has. */
export interface LayerAttributes {
  /** Of the result. */
  readonly dtype: DTypeInfo;
  /** Whether each output's sum is multiplied by a number of its own, as for an int8 weight. */
  readonly hasScale: boolean;
  readonly hasBias: boolean;
  readonly activation: Activation | undefined;
}

/** A chain, and its inputs after the sums. They have the result's shape. */
export interface Epilogue {
  readonly chain: number[];
  readonly operands: View[];
}

/** The `lists` run along `axis` of the result, and the steps compute in `working`. */
export function epilogueOf(
  result: View,
  axis: number,
  lists: readonly View[],
  { hasScale, hasBias, activation }: LayerAttributes,
  working: DTypeInfo,
): Epilogue {
  const chain = new Chain();
  const operands: View[] = [];
  let value = chain.step(COPY_KERNEL, working, [chain.input()]);
  const apply = (name: string, operand?: View): Value => {
    const inputs = operand === undefined ? [value] : [value, chain.input()];
    if (operand !== undefined) operands.push(operand.broadcastTo(result.shape));
    return chain.step(elementwise(name).kernels.get(inputs.length, working), working, inputs);
  };
  const spread = (list: View): View => castTo(list, working).withNewAxes(result.otherAxes([axis]));
  if (hasScale) value = apply('multiply', spread(lists[0]));
  if (hasBias) value = apply('add', spread(lists[lists.length - 1]));
  if (activation !== undefined) {
    const parameter = PARAMETERS[activation];
    value = apply(activation, parameter === undefined ? undefined : scalarView(parameter, working));
  }
  return { chain: chain.encode([value]), operands };
}
