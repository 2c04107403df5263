/** Products, decompositions and Fourier transforms. */

import * as nd from 'stridewise';

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Linear algebra and FFT',
  order: 9,
  goal: { mean: 1.8, worst: 0.9 },
  workloads(pick) {
    const [rows, depth, columns] = pick([1024, 1024, 1024], [1001, 1067, 953]);
    const batch = [pick(100_000, 123_457), 4, 4];
    const [count, width] = pick([200_000, 384], [180_001, 389]);
    const side = pick(512, 541);
    const product = /** @satisfies {Partial<import('../harness/groups.mjs').Workload>} */ ({
      ours: ({ a, b }) => nd.matmul(a, b),
      numpy: 'a @ b',
      torch: 'a @ b',
      numpyTs: 'np.matmul(a, b)',
      tfjs: 'tf.matMul(a, b)',
      jax: 'np.matmul(a, b)',
      tolerance: 1e-5,
    });
    return [
      { ...product, name: 'matmul', inputs: { a: [rows, depth], b: [depth, columns] } },
      {
        ...product,
        name: 'matmul, float64',
        inputs: {
          a: { shape: [rows, depth], dtype: 'float64' },
          b: { shape: [depth, columns], dtype: 'float64' },
        },
        tfjs: undefined,
        tolerance: 1e-13,
      },
      { ...product, name: 'batch of 4×4', inputs: { a: batch, b: batch } },
      {
        ...product,
        name: 'matrix by vector',
        inputs: { a: [count, width], b: [width] },
        tfjs: 'tf.dot(a, b)',
      },
      {
        name: 'solve',
        inputs: { a: [side, side], b: [side] },
        ours: ({ a, b }) => nd.linalg.solve(a, b),
        numpy: 'np.linalg.solve(a, b)',
        torch: 'torch.linalg.solve(a, b)',
        numpyTs: 'np.linalg.solve(a, b)',
        jax: 'np.linalg.solve(a, b)',
        // A random matrix of this size has a condition number of thousands.
        tolerance: 1e-2,
      },
      {
        name: 'thin SVD',
        inputs: { a: pick([2000, 200], [1777, 231]) },
        ours: ({ a }) => Object.values(nd.linalg.svd(a, { fullMatrices: false })),
        numpy: 'tuple(np.linalg.svd(a, full_matrices=False))',
        torch: 'tuple(x.contiguous() for x in torch.linalg.svd(a, full_matrices=False))',
        numpyTs: 'Object.values(np.linalg.svd(a, false))',
        jax: 'np.linalg.svd(a, { fullMatrices: false })',
        tolerance: 1e-5,
        // The signs of the vectors are arbitrary.
        compare: [1],
      },
      {
        name: 'rfft of frames',
        inputs: { a: [pick(6000, 5003), pick(400, 441)] },
        ours: ({ a }) => nd.fft.rfft(a),
        numpy: 'np.fft.rfft(a)',
        torch: 'torch.fft.rfft(a)',
        numpyTs: 'np.fft.rfft(a)',
        jax: 'np.fft.rfft(a)',
        tolerance: 1e-5,
      },
    ];
  },
};
