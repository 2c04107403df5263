// NumPy's answers for the edge values of each dtype are replayed with the other unary ops.

import * as nd from 'stridewise';
import {
  Dense,
  DTYPES,
  expectArray,
  expectCode,
  expectValues,
  onEachTeam,
  randomDense,
  toNd,
} from '../../support';

const INTEGERS = DTYPES.filter((dtype) => dtype.includes('int'));

/** The digits of a negative number are those of its absolute value, after a sign. */
function counted({ shape, lanes }: Dense): Dense {
  const ones = (value: number | bigint) => value.toString(2).split('1').length - 1;
  return new Dense('uint8', shape, Uint8Array.from(lanes, ones));
}

test.each(INTEGERS)('random %s, of every length to beyond two vectors', (dtype) => {
  for (let length = 1; length <= 130; length++) {
    const x = randomDense(dtype, [length], length);
    expectArray(nd.bitwiseCount(toNd(x)), counted(x));
  }
});

test.each(INTEGERS)('%s in a chain is the same deferred, compiled and offloaded', async (dtype) => {
  const values = randomDense(dtype, [41, 67]);
  const chain = (x: nd.NDArray) => x.invert().invert().bitwiseCount().add(1).subtract(1);
  const offloaded = (input: nd.NDArray) => nd.offload(() => chain(input));
  const x = toNd(values).copy();
  for (const run of [chain, nd.compile(chain), offloaded]) {
    expectArray(await run(x), counted(values));
  }
});

test('threads give the same counts', () => {
  const values = randomDense('int64', [100_003]);
  const [x, expected] = [toNd(values), counted(values)];
  for (const result of onEachTeam(() => x.bitwiseCount())) expectArray(result, expected);
});

test('out may be the input', () => {
  const values = randomDense('uint8', [1001]);
  const x = toNd(values);
  expectArray(x.bitwiseCount({ out: x }), counted(values));
});

test('dtype names the result, and never narrows the input', () => {
  const x = Int32Array.of(-1, 257);
  expectValues(nd.bitwiseCount(x, { dtype: 'uint8' }), 'uint8', [1, 2]);
  expectCode(() => nd.bitwiseCount(x, { dtype: 'int32' }), 'ERR_ND_DTYPE');
});
