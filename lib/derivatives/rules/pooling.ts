// Pooling. Apart from where the maxima lie it is linear, so each gradient's own is the pooling again.

import {
  ADAPTIVE_AVERAGE_POOL,
  AVERAGE_POOL,
  planeSizeOf,
  type Windows,
} from '../../primitives/nn/pooling.js';
import {
  ADAPTIVE_AVERAGE_POOL_GRADIENT,
  AVERAGE_POOL_GRADIENT,
  MAX_POOL_GRADIENT,
  MAX_POOL_PICK,
  type Unpooled,
} from '../../primitives/nn/pooling-gradients.js';
import type { Layout } from '../../primitives/support/layout.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { applied, type Rule, type Rules, rule, ZERO } from '../rule.js';

/** `transpose` takes the same attributes, and the size of its result. */
const transposedBy = <A extends { layout: Layout }>(transpose: Apply<A & Unpooled>): Rule =>
  rule<A>('nothing', ({ g, types: [{ shape }], attributes }) => [
    applied(transpose, [g], { ...attributes, size: planeSizeOf(shape, attributes.layout) }),
  ]);

const atMaxima = (transpose: Apply<Windows>): Rule =>
  rule<Windows>([0], ({ g, inputs: [x], attributes }) => [
    ZERO,
    () => applied(transpose, [x, g], attributes),
  ]);

export const POOLING: Rules = {
  maxPool: rule<Windows>('inputs', ({ g, inputs: [x], attributes }) => [
    applied(MAX_POOL_GRADIENT, [x, g], attributes),
  ]),
  maxPoolGradient: atMaxima(MAX_POOL_PICK),
  maxPoolPick: atMaxima(MAX_POOL_GRADIENT),
  avgPool: transposedBy(AVERAGE_POOL_GRADIENT),
  avgPoolGradient: transposedBy(AVERAGE_POOL),
  adaptiveAvgPool: transposedBy(ADAPTIVE_AVERAGE_POOL_GRADIENT),
  adaptiveAvgPoolGradient: transposedBy(ADAPTIVE_AVERAGE_POOL),
};
