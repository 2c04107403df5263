// The layers with a weight. A convolution, its transpose and the gradient of its weight are each the
// derivatives of the other two.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { sizeOf } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { CONVOLUTION } from '../../primitives/nn/convolution.js';
import type { Geometry } from '../../primitives/nn/convolution-kernels.js';
import type { LayerAttributes } from '../../primitives/nn/epilogue.js';
import { LINEAR } from '../../primitives/nn/linear.js';
import { finished, onlySums } from '../../primitives/nn/separate-epilogue.js';
import { TRANSPOSED_CONVOLUTION } from '../../primitives/nn/transposed-convolution.js';
import { WEIGHT_GRADIENT, type WeightGradient } from '../../primitives/nn/weight-gradient.js';
import { multiplied } from '../../primitives/products/matmul.js';
import type { Apply, ArrayType } from '../../primitives/support/primitive.js';
import { withNewAxes } from '../../primitives/support/views.js';
import { applied, type Rule, type Rules, rule } from '../rule.js';

type Sliding = Geometry & Pick<LayerAttributes, 'dtype'>;

/** Takes off all but a bias, whose cotangent needs no saved value. Fusion puts the rest back. */
function splitting<A extends LayerAttributes & Partial<Geometry>>(
  layer: Apply<A>,
): Rule<A>['decompose'] {
  return ({ inputs, attributes }) => {
    const { hasScale, hasBias, activation, layout } = attributes;
    if (!hasScale && activation === undefined) return undefined;
    const keepsBias = hasBias && !hasScale;
    const count = keepsBias ? 3 : 2;
    const plain = { ...attributes, ...onlySums(attributes), hasBias: keepsBias };
    const lists = inputs
      .slice(count)
      .map((list) => (layout === 'NCHW' ? withNewAxes(list, [1, 2]) : list));
    const rest = { ...attributes, hasBias: hasBias && !keepsBias };
    return finished(layer(inputs.slice(0, count), plain), lists, rest);
  };
}

/** The geometry whose result has the height and width of these images. */
function giving({ shape }: ArrayType, { down, across, groups, layout, dtype }: Sliding): Sliding {
  const [height, width] = shape.slice(layout === 'NCHW' ? 2 : 1);
  return {
    down: { ...down, outputs: height },
    across: { ...across, outputs: width },
    groups,
    layout,
    dtype,
  };
}

const convolved = (x: NDArray, weight: NDArray, sliding: Sliding): NDArray =>
  applied(CONVOLUTION, [x, weight], { ...sliding, ...onlySums(sliding) });

const spread = (g: NDArray, weight: NDArray, sliding: Sliding): NDArray =>
  applied(TRANSPOSED_CONVOLUTION, [g, weight], { ...sliding, ...onlySums(sliding) });

function ofWeight(x: NDArray, g: NDArray, { shape }: ArrayType, sliding: Sliding): NDArray {
  const { dtype } = onlySums(sliding);
  const geometry = giving(viewOf(g), sliding);
  return applied(WEIGHT_GRADIENT, [x, g], { ...geometry, taps: shape.slice(2), dtype });
}

const ofBias = (g: NDArray, { layout }: Geometry): NDArray =>
  g.sum({ axis: layout === 'NCHW' ? [0, 2, 3] : [0, 1, 2] });

const asRows = (x: NDArray): NDArray =>
  x.reshape([sizeOf(x.shape.slice(0, -1)), x.shape[x.ndim - 1]]);

export const LAYERS: Rules = {
  linear: rule<LayerAttributes>(
    'others',
    ({ g, inputs: [x, weight], attributes }) => {
      const sums = onlySums(attributes);
      return [
        () => applied(LINEAR, [g, weight.T], sums),
        () => wrap(multiplied(viewOf(asRows(g).T), viewOf(asRows(x)), sums.dtype)),
        g,
      ];
    },
    splitting(LINEAR),
  ),
  convolution: rule<LayerAttributes & Geometry>(
    'others',
    ({ g, inputs: [x, weight], types, attributes }) => [
      () => spread(g, weight, giving(types[0], attributes)),
      () => ofWeight(x, g, types[1], attributes),
      () => ofBias(g, attributes),
    ],
    splitting(CONVOLUTION),
  ),
  transposedConvolution: rule<LayerAttributes & Geometry>(
    'others',
    ({ g, inputs: [x, weight], types, attributes }) => [
      () => convolved(g, weight, giving(types[0], attributes)),
      () => ofWeight(g, x, types[1], attributes),
      () => ofBias(g, attributes),
    ],
  ),
  convolutionWeightGradient: rule<WeightGradient>(
    'others',
    ({ g: weight, inputs: [x, g], types, attributes }) => [
      () => spread(g, weight, giving(types[0], attributes)),
      () => convolved(x, weight, giving(types[1], attributes)),
    ],
  ),
};
