import * as nd from 'stridewise';
import { expectResult, type Tolerance } from './compare';
import { mapDeep } from './fixture';
import { toDense, toNd } from './layouts';
import { randomDense } from './random';

const floatMatrix = (seed: number) => [toNd(randomDense('float32', [5, 40], seed))];

/**
 * Checks that `body` gives its eager result when compiled and when offloaded. It does so for two
 * sets of inputs, so that a recording which kept a value would show.
 */
export async function expectSameWhenRecorded(
  body: (...inputs: nd.NDArray[]) => unknown,
  makeInputs: (seed: number) => nd.NDArray[] = floatMatrix,
  tolerance: Tolerance = {},
): Promise<void> {
  const compiled = nd.compile(body);
  for (const inputs of [0, 1].map(makeInputs)) {
    const expected = mapDeep(body(...inputs), (x) => (nd.isNDArray(x) ? toDense(x) : undefined));
    expectResult(compiled(...inputs), expected, { ...tolerance, context: 'compiled' });
    const offloaded = await nd.offload(() => body(...inputs));
    expectResult(offloaded, expected, { ...tolerance, context: 'offloaded' });
  }
}
