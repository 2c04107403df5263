import * as nd from 'stridewise';
import { expectValues, replayFamily } from '../../support';

replayFamily('float_parts');

test('ldexp undoes frexp, over every exponent of float32', () => {
  const bits = Uint32Array.from({ length: 65521 }, (_, i) => i * 65551);
  const x = nd.asarray(new Float32Array(bits.buffer));
  const { mantissa, exponent } = x.frexp();
  nd.testing.assertArrayEqual(mantissa.ldexp(exponent), x);
});

test('numbers and lists are float64', () => {
  expectValues(nd.ldexp([1, 3], [-1, 1023]), 'float64', [0.5, Infinity]);
  expectValues(nd.floatPower(2n, -1n), 'float64', 0.5);
  expectValues(nd.divmod(7n, -2n).remainder, 'int64', -1n);
});
