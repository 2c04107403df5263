import * as nd from 'stridewise';
import { expectSameWhenRecorded, replayFamily } from '../support';

replayFamily('nn_activations');

test.each(['float32', 'float64'] as const)('the flat parts are exact in %s', (dtype) => {
  const x = nd.array([-1e30, -3, 3, 7.25, 2 ** 100], { dtype });
  expect(nd.nn.hardsigmoid(x).toArray()).toEqual([0, 0, 1, 1, 1]);
  expect(nd.nn.hardswish(x).toArray()).toEqual([-0, -0, 3, 7.25, 2 ** 100]);
});

test('a chain of activations is the same when it is fused', () => {
  const { elu, hardswish, leakyRelu, mish, relu6, silu } = nd.nn;
  return expectSameWhenRecorded((x) => [
    relu6(mish(silu(x).subtract(1))),
    hardswish(elu(leakyRelu(x.astype('float16'), { negativeSlope: 0.1 }), { alpha: 2 })),
  ]);
});
