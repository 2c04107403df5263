// OpenBLAS cuts a product into blocks along its depth, and some kernels copy a block to a buffer of
// fixed size on the stack. So a block that is too deep overwrites the stack.

import { join } from 'node:path';
import * as nd from 'stridewise';
import { runScenario } from '../support/child';

/** The depths that the kernels of each table were written for, from OpenBLAS's param.h. */
const DEEPEST_BLOCKS = {
  sse2: { float32: 128, float64: 128, complex64: 128, complex128: 128 },
  avx2: {
    float32: 320,
    float64: process.platform === 'win32' ? 128 : 256,
    complex64: 256,
    complex128: 192,
  },
  avx512: { float32: 448, float64: 384, complex64: 192, complex128: 128 },
};

const { blas, simd } = nd.info();
/** The system's own OpenBLAS chooses its table by the CPU, whatever our SIMD level. */
const choosesTable = process.arch === 'x64' && /^OpenBLAS [\d.]+$/.test(blas);
const DTYPES = ['float32', 'float64', 'complex64', 'complex128'] as const;

const blockDepths = (env = {}) =>
  runScenario<Record<string, number>>(join(__dirname, 'scenarios', 'block-depths.mjs'), { env });

(choosesTable ? describe : describe.skip)(`the table of kernels for ${simd}`, () => {
  test('has blocks that its kernels allow', () => {
    const depths = blockDepths();
    for (const dtype of DTYPES) {
      expect(depths[dtype]).toBeGreaterThanOrEqual(64);
      expect(depths[dtype]).toBeLessThanOrEqual(DEEPEST_BLOCKS[simd][dtype]);
    }
  });

  test.each([{ OPENBLAS_CORETYPE: 'Nehalem' }, { OPENBLAS_L2_SIZE: '64' }])(
    'is not changed by %j, which is meant for another program',
    (env) => expect(blockDepths(env)).toEqual(blockDepths()),
  );
});

test.each(DTYPES)('a product of %s is exact at depths around every block size', (dtype) => {
  const edges = [128, 192, 256, 320, 384, 448, 512, 1024];
  for (const depth of edges.flatMap((edge) => [edge - 8, edge - 1, edge, edge + 1])) {
    for (const side of [40, 150]) {
      const product = nd.matmul(
        nd.ones([side, depth], { dtype }),
        nd.ones([depth, side], { dtype }),
      );
      expect([depth, product.notEqual(depth).countNonzero().toNumber()]).toEqual([depth, 0]);
    }
  }
});
