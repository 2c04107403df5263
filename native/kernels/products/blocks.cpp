// Products that BLAS lacks, of integers and bools, and those too small for it.

#include <algorithm>

#include "kernels/products/inner_loops.h"
#include "kernels/products/product.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

// A block of the right operand stays in the L1 cache while kBlockRows rows pass over it.
constexpr int64_t kBlockRows = 128;
constexpr int64_t kBlockDepth = 96;
constexpr int64_t kBlockRowBytes = 256;

void multiplyBlock(const Products& one, int64_t row, int64_t column) {
  const InnerLoops& loops = innerLoops(one.dtype);
  const int64_t width = itemSize(one.dtype);
  const int64_t rows = std::min(kBlockRows, one.rows - row);
  const int64_t columns = std::min(kBlockRowBytes / width, one.columns - column);
  const Plane sums = Plane{one.out, one.columns * width, width}.from(row, column);
  const bool isCompact =
      one.right.columnStride == width && std::abs(one.right.rowStride) <= kBlockRowBytes;
  alignas(kCacheLine) std::byte buffer[kBlockDepth * kBlockRowBytes];
  int64_t settled = 0;
  for (int64_t k = 0; k < one.depth && settled < rows; k += kBlockDepth) {
    const int64_t depth = std::min(kBlockDepth, one.depth - k);
    Plane right = one.right.from(k, column);
    if (!isCompact) {
      const Plane packed{buffer, columns * width, width};
      tileCopier(width)(packed, right, depth, columns);
      right = packed;
    }
    loops.panel(sums.from(settled, 0), one.left.from(row + settled, k), right, rows - settled,
                columns, depth, k > 0);
    while (settled < rows && areSettled(one.dtype, sums.at(settled, 0), columns)) ++settled;
  }
}

}  // namespace

void multiplyInBlocks(const Products& products) {
  require(!isHalf(products.dtype));
  const int64_t width = itemSize(products.dtype);
  const int64_t blockColumns = kBlockRowBytes / width;
  const int64_t across = ceilDiv(products.columns, blockColumns);
  const int64_t blocks = ceilDiv(products.rows, kBlockRows) * across;
  const double vectors = static_cast<double>(products.rows) * static_cast<double>(products.depth) *
                         static_cast<double>(ceilDiv(products.columns * width, 32));
  const double nanos = 15 + 0.25 * vectors / static_cast<double>(blocks);
  parallelFor(products.count * blocks, nanos, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t block = task % blocks;
      multiplyBlock(products.at(task / blocks), block / across * kBlockRows,
                    block % across * blockColumns);
    }
  });
}

}  // namespace stridewise
