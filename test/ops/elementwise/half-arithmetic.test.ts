// The ops that have kernels of their own for the half types.

import * as nd from 'stridewise';
import { call, expectArray, randomInts, toDense } from '../../support';

describe.each(['float16', 'bfloat16'] as const)('%s gives the rounded float32 result', (dtype) => {
  const bits = Uint16Array.from({ length: 2 ** 16 }, (_, i) => i);
  const every = nd.frombuffer(bits, { dtype });
  const others = every.take(randomInts(bits.length, bits.length, 1));

  function check(op: string, ...inputs: nd.NDArray[]): void {
    const wide = call(op, ...inputs.map((x) => x.astype('float32')));
    expectArray(call(op, ...inputs), toDense(wide.astype(dtype)));
  }

  test.each(['reciprocal', 'sqrt', 'floor', 'ceil', 'trunc', 'rint', 'relu'])('in %s', (op) => {
    check(op, every);
    for (const length of [1, 7, 9, 15, 17, 33]) check(op, others.get(`:${length}`));
  });

  test('in nanToNum', () => {
    const options = { nan: 1, posinf: 2, neginf: 3 };
    const wide = nd.nanToNum(every.astype('float32'), options);
    expectArray(nd.nanToNum(every, options), toDense(wide.astype(dtype)));
  });

  test.each(['add', 'subtract', 'multiply', 'divide', 'minimum', 'maximum'])('in %s', (op) => {
    const three = nd.array(3, { dtype });
    check(op, every, others);
    check(op, every, nd.roll(every, 77));
    check(op, every, every.negative());
    check(op, others.get(':45'), three);
    check(op, three, others.get(':45'));
  });
});
