import { fail } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { readOptions } from '../ops/support/arguments.js';
import { LINEAR } from '../primitives/nn/linear.js';
import { op } from '../runtime/op.js';
import { Layer, type LayerDType, type LayerOptions, type Weight } from './weight.js';

/**
 * `x @ weight.T + bias`, for `x` of `[..., inputs]` and a weight of `[outputs, inputs]`.
 * @example const weight = [[1, 1], [1, -1], [0, 2]];
 * nd.nn.linear([[1, 2]], weight, { bias: [0, 0, 1] }) // => [[3, -1, 5]]
 * nd.nn.linear([1, 2], weight, { activation: 'relu' }) // => [3, 0, 4]
 */
export const linear = op(
  'nn.linear',
  <X extends ArrayLike, W extends Weight>(
    x: X,
    weight: W,
    options?: LayerOptions,
  ): NDArray<LayerDType<X, W>> => {
    const given = readOptions(options, ['bias', 'activation']);
    const layer = new Layer(x, weight);
    const [outputs, inputs] = layer.weight.shape;
    if (layer.weight.rank !== 2 || layer.x.shape.at(-1) !== inputs) {
      fail('ERR_ND_SHAPE', `expected [..., inputs] and [outputs, inputs], got ${layer.shapes()}`);
    }
    const [attributes, lists] = layer.finish(outputs, given);
    return wrap(LINEAR([layer.x, layer.weight, ...lists], attributes));
  },
);
