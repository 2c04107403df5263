// Prints the depth of BLAS's blocks for each dtype, which shows in the rounding of a product.
//
// Each row starts with a number so large that adding 1 to it changes nothing, and goes on with ones.
// Those in the first block are lost. Every other block is summed on its own, exactly.
import * as nd from 'stridewise';

const [SIDE, DEPTH] = [96, 2048];
const LARGE = { float32: 2 ** 24, float64: 2 ** 53, complex64: 2 ** 24, complex128: 2 ** 53 };

// Threads might cut the depth too.
nd.setNumThreads(1);

const depths = Object.entries(LARGE).map(([dtype, large]) => {
  const left = nd.ones([SIDE, DEPTH], { dtype }).set(':', 0, large);
  const sums = nd.matmul(left, nd.ones([DEPTH, SIDE], { dtype })).real();
  return [dtype, DEPTH - (sums.min().toNumber() - large)];
});
console.log(JSON.stringify(Object.fromEntries(depths)));
