import * as nd from 'stridewise';
import { expectSameWhenRecorded } from '../../support';

const OPS: Record<string, (x: nd.NDArray) => nd.NDArray> = {
  softmax: (x) => x.divide(8).softmax(0),
  logsumexp: (x) => x.logsumexp(1),
  standardize: (x) => x.standardize().add(1),
  cdist: (x) => nd.cdist(x, x.add(1)),
  // Fusion must keep the saturation between the two.
  quantize: (x) => x.quantize({ scale: 0.3, zeroPoint: 9 }).dequantize({ scale: 0.3 }).add(1),
  'quantized.add': (x) => {
    const parameters = { scale: x.abs().max(1).divide(127), axis: 0 };
    const a = { values: x.quantize({ ...parameters, dtype: 'int8' }), ...parameters };
    return nd.quantized.add(a, a, { scale: 1 });
  },
};

test.each(Object.keys(OPS))('%s gives the same answer compiled and offloaded', (name) =>
  expectSameWhenRecorded(OPS[name]),
);
