// Products through BLAS. To it a row-major C = A B is the column-major Cᵀ = Bᵀ Aᵀ.
//
// A product is cut into one piece for each thread, and BLAS does each piece alone. Its own threads
// wait for each other, which stalls them all when one loses its core.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "blas/blas.h"
#include "kernels/products/inner_loops.h"
#include "kernels/products/product.h"
#include "kernels/support/copy_matrix.h"
#include "runtime/scratch.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGemm, gemm, gemm);
STRIDEWISE_ROUTINE(kGemv, gemv, gemv);
STRIDEWISE_ROUTINE(kSyrk, syrk, syrk);

namespace {

constexpr double kMinPieceNanos = 10e3;
// Pieces start at multiples of this, which suits the width of BLAS's kernels.
constexpr int64_t kPieceMultiple = 16;
constexpr int64_t kMinSymmetricSide = 32;
constexpr int64_t kMirrorSide = 32;

// A matrix as BLAS takes it: 'N' if its rows are packed, 'T' if its columns are, and 0 otherwise.
struct Layout {
  char form = 0;
  int64_t leading = 0;

  Layout(const Plane& x, int64_t rows, int64_t columns, int64_t width) {
    if (!accept('N', x, rows, columns, width)) accept('T', x.transposed(), columns, rows, width);
  }

 private:
  bool accept(char as, const Plane& x, int64_t lines, int64_t length, int64_t width) {
    leading = lines == 1 ? length : x.rowStride / width;
    const bool isPacked = length == 1 || x.columnStride == width;
    if (isPacked && leading >= length && leading <= kMaxBlasInteger) form = as;
    return form != 0;
  }
};

// Points `x` at a packed copy, unless BLAS can read it where it is.
Scratch makeReadable(DType dtype, Plane& x, int64_t rows, int64_t columns) {
  const int64_t width = itemSize(dtype);
  if (Layout(x, rows, columns, width).form != 0) return {};
  Scratch memory(rows * columns * width);
  const Plane copy{memory.data(), columns * width, width};
  copyMatrix(dtype, copy, x, rows, columns);
  x = copy;
  return memory;
}

void mirrorLowerTriangle(const Plane& x, int64_t side) {
  const int64_t width = x.columnStride;
  const TileCopier copy = tileCopier(width);
  for (int64_t row = 0; row < side; row += kMirrorSide) {
    const int64_t end = std::min(row + kMirrorSide, side);
    for (int64_t i = row; i + 1 < end; ++i) {
      copy(x.from(i, i + 1), x.transposed().from(i, i + 1), 1, end - i - 1);
    }
    if (end < side) copy(x.from(row, end), x.transposed().from(row, end), end - row, side - end);
  }
}

// One call, in a session. The rows of the output are `leading` elements apart.
void callBlas(const Products& p, int64_t leading) {
  const DType dtype = p.dtype;
  const int64_t width = itemSize(dtype);
  const Layout a(p.left, p.rows, p.depth, width);
  const Layout b(p.right, p.depth, p.columns, width);
  const void* one = blasOne(dtype);
  if (p.columns == 1 || p.rows == 1) {
    const bool isMatrixLeft = p.columns == 1;
    const int64_t length = p.rows * p.columns;
    const Layout& matrix = isMatrixLeft ? a : b;
    const bool isAlongDepth = isMatrixLeft == (matrix.form == 'N');
    const int64_t step = (isMatrixLeft ? p.right.rowStride : p.left.columnStride) / width;
    const int64_t outStep = isMatrixLeft ? leading : 1;
    return kGemv(dtype, isAlongDepth ? 'T' : 'N', isAlongDepth ? p.depth : length,
                 isAlongDepth ? length : p.depth, one, isMatrixLeft ? p.left.data : p.right.data,
                 matrix.leading, isMatrixLeft ? p.right.data : p.left.data, p.depth == 1 ? 1 : step,
                 blasZero(), p.out, outStep);
  }
  const bool isMirrored = p.isSymmetric();
  if (isMirrored && p.rows >= kMinSymmetricSide) {
    kSyrk(dtype, 'U', a.form == 'N' ? 'T' : 'N', p.rows, p.depth, one, p.left.data, a.leading,
          blasZero(), p.out, leading);
  } else {
    kGemm(dtype, b.form, a.form, p.columns, p.rows, p.depth, one, p.right.data, b.leading,
          p.left.data, a.leading, blasZero(), p.out, leading);
  }
  if (isMirrored) mirrorLowerTriangle({p.out, leading * width, width}, p.rows);
}

int64_t startOfPiece(int64_t piece, int64_t pieces, int64_t length) {
  return std::min(roundUp(length * piece / pieces, kPieceMultiple), length);
}

void multiplyByDepth(const Products& whole, int64_t pieces, double nanosEach) {
  const int64_t bytes = whole.rows * whole.columns * itemSize(whole.dtype);
  const Scratch sums(pieces * bytes);
  parallelFor(pieces, nanosEach, [&](int64_t begin, int64_t end) {
    const BlasSession session;
    for (int64_t index = begin; index < end; ++index) {
      const int64_t k = whole.depth * index / pieces;
      Products piece = whole;
      piece.depth = whole.depth * (index + 1) / pieces - k;
      piece.left = whole.left.from(0, k);
      piece.right = whole.right.from(k, 0);
      piece.out = sums.data() + index * bytes;
      callBlas(piece, whole.columns);
    }
  });
  const int64_t partSize = alignmentOf(whole.dtype);
  innerLoops(partSize == sizeof(float) ? DType::kFloat32 : DType::kFloat64)
      .total(sums.data(), pieces, bytes / partSize);
  std::memcpy(whole.out, sums.data(), bytes);
}

void multiplyByTiles(const Products& whole, int64_t pieces, double nanosEach) {
  // The squarest tiles pack the least of the operands twice.
  int64_t down = 1;
  const auto packed = [&](int64_t n) { return whole.columns * n + whole.rows * (pieces / n); };
  for (int64_t n = 2; n <= pieces; ++n) {
    if (pieces % n == 0 && packed(n) <= packed(down)) down = n;
  }
  const int64_t across = pieces / down;
  parallelFor(pieces, nanosEach, [&](int64_t begin, int64_t end) {
    const BlasSession session;
    for (int64_t index = begin; index < end; ++index) {
      const int64_t row = startOfPiece(index / across, down, whole.rows);
      const int64_t column = startOfPiece(index % across, across, whole.columns);
      Products tile = whole;
      tile.rows = startOfPiece(index / across + 1, down, whole.rows) - row;
      tile.columns = startOfPiece(index % across + 1, across, whole.columns) - column;
      if (tile.rows == 0 || tile.columns == 0) continue;
      tile.left = whole.left.from(row, 0);
      tile.right = whole.right.from(0, column);
      tile.out += (row * whole.columns + column) * itemSize(whole.dtype);
      callBlas(tile, whole.columns);
    }
  });
}

// Thinner bands would spend their time packing the operand.
constexpr int64_t kMinBandRows = 128;

// Each piece is a band of the lower triangle's rows, and the bands have equal areas.
void multiplyByBands(const Products& whole, int64_t pieces, double nanosEach) {
  const int64_t width = itemSize(whole.dtype);
  const Plane out{whole.out, whole.columns * width, width};
  const auto startOfBand = [&](int64_t band) {
    const double share = std::sqrt(static_cast<double>(band) / static_cast<double>(pieces));
    return std::min(roundUp(std::llround(share * static_cast<double>(whole.rows)), kPieceMultiple),
                    whole.rows);
  };
  parallelFor(pieces, nanosEach, [&](int64_t begin, int64_t end) {
    const BlasSession session;
    for (int64_t band = begin; band < end; ++band) {
      const int64_t row = startOfBand(band);
      Products part = whole;
      part.rows = startOfBand(band + 1) - row;
      if (part.rows == 0) continue;
      part.left = whole.left.from(row, 0);
      if (row > 0) {
        part.columns = row;
        part.out = out.at(row, 0);
        callBlas(part, whole.columns);
        tileCopier(width)(out.from(0, row), out.transposed().from(0, row), row, part.rows);
      }
      part.columns = part.rows;
      part.right = whole.right.from(0, row);
      part.out = out.at(row, row);
      callBlas(part, whole.columns);
    }
  });
}

void multiplyOne(Products one, double nanos, int64_t threads) {
  const bool wasSymmetric = one.isSymmetric();
  const Scratch left = makeReadable(one.dtype, one.left, one.rows, one.depth);
  if (wasSymmetric) one.right = one.left.transposed();
  const Scratch right = makeReadable(one.dtype, one.right, one.depth, one.columns);

  const auto pieces = static_cast<int64_t>(
      std::clamp(nanos / kMinPieceNanos, 1.0, static_cast<double>(std::max<int64_t>(threads, 1))));
  const double nanosEach = nanos / static_cast<double>(pieces);
  if (pieces > 1 && isDeep(one, pieces)) {
    return multiplyByDepth(one, pieces, nanosEach);
  }
  if (wasSymmetric) {
    // Where the bands end shows in the last digits, so the thread count must not decide it.
    const auto bands =
        static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(one.rows / kMinBandRows)));
    if (bands > 1) return multiplyByBands(one, bands, nanos / static_cast<double>(bands));
  } else if (pieces > 1) {
    return multiplyByTiles(one, pieces, nanosEach);
  }
  const BlasSession session(nanos);
  callBlas(one, one.columns);
}

}  // namespace

void multiplyWithBlas(const Products& products) {
  checkBlasSize(static_cast<double>(std::max({products.rows, products.columns, products.depth})));
  const auto rows = static_cast<double>(products.rows);
  const auto columns = static_cast<double>(products.columns);
  const double elements = (rows + columns) * static_cast<double>(products.depth) + rows * columns;
  const double nanos = 100 + products.multipliesEach() * nanosPerMultiply(products.dtype) +
                       elements * static_cast<double>(itemSize(products.dtype)) * kNanosPerByte;
  const int64_t width = itemSize(products.dtype);
  const bool isReadable = Layout(products.left, products.rows, products.depth, width).form != 0 &&
                          Layout(products.right, products.depth, products.columns, width).form != 0;
  parallelOverBatch(products.count, nanos, [&](int64_t begin, int64_t end) {
    if (isReadable && nanos < 2 * kMinPieceNanos) {
      const BlasSession session;
      for (int64_t index = begin; index < end; ++index) {
        callBlas(products.at(index), products.columns);
      }
      return;
    }
    // A range that is not the whole batch is already one thread's share.
    const int64_t threads = end - begin == products.count ? threadLimit() : 1;
    for (int64_t index = begin; index < end; ++index) {
      multiplyOne(products.at(index), nanos, threads);
    }
  });
}

}  // namespace stridewise
