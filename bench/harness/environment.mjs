/** Imported before any library loads, so that each side picks BLAS kernels for the real CPU. */

delete process.env.OPENBLAS_CORETYPE;
delete process.env.OPENBLAS_L2_SIZE;
