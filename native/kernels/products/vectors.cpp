// Products with a vector, which read each element once and so run at the speed of memory. Long sums
// are cut into parts of a fixed length, so the thread count never changes a result.

#include <algorithm>

#include "kernels/products/inner_loops.h"
#include "kernels/products/product.h"
#include "runtime/cast.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

constexpr int64_t kTaskElements = 8192;
constexpr int64_t kPartAlongRows = 4096;
constexpr int64_t kPartAcrossRows = 256;
// Sums that stay in the L1 cache while a few columns at a time are added to them.
constexpr int64_t kSumsPerTask = 2048;
constexpr int64_t kMinColumnsPerPass = 8;
constexpr double kNanosPerRow = 2;

// out[i] is row i of `a` times row i of `b`, whose rows may all be the same vector.
struct RowDots {
  DType dtype;
  int64_t rows;
  int64_t depth;
  Matrix a;
  Matrix b;
  std::byte* out;
  bool conjugatesA = false;

  DType sumType() const { return sumTypeOf(dtype); }
};

// Calls `body(sums, block)` on blocks that cover the matrices, and adds up the parts of each row.
template <class Body>
void sumInParts(const RowDots& dots, int64_t blockRows, int64_t blockDepth, const Body& body) {
  const int64_t sumSize = itemSize(dots.sumType());
  const int64_t parts = ceilDiv(dots.depth, blockDepth);
  const bool isDirect = parts == 1 && !isHalf(dots.dtype);
  const Scratch memory = isDirect ? Scratch() : Scratch(parts * dots.rows * sumSize);
  std::byte* sums = isDirect ? dots.out : memory.data();

  const int64_t elements = std::min(blockRows, dots.rows) * std::min(blockDepth, dots.depth);
  const double nanos = kNanosPerByte * static_cast<double>(elements * sumSize) +
                       kNanosPerRow * static_cast<double>(std::min(blockRows, dots.rows));
  parallelFor(ceilDiv(dots.rows, blockRows) * parts, nanos, [&](int64_t begin, int64_t end) {
    Scratch buffer;
    for (int64_t task = begin; task < end; ++task) {
      const int64_t row = task / parts * blockRows;
      const int64_t part = task % parts;
      const int64_t k = part * blockDepth;
      body(RowDots{dots.dtype, std::min(blockRows, dots.rows - row),
                   std::min(blockDepth, dots.depth - k), dots.a.from(row, k), dots.b.from(row, k),
                   sums + (part * dots.rows + row) * sumSize},
           buffer);
    }
  });
  if (isDirect) return;
  if (parts > 1) innerLoops(dots.sumType()).total(sums, parts, dots.rows);
  if (isHalf(dots.dtype)) return castBlock(dots.sumType(), dots.dtype, sums, dots.out, dots.rows);
  std::copy_n(sums, dots.rows * sumSize, dots.out);
}

// For a matrix whose columns are packed: adds up multiples of them.
void addColumns(const RowDots& dots, const InnerLoops& loops) {
  sumInParts(dots, kSumsPerTask, kPartAcrossRows, [&](const RowDots& block, Scratch&) {
    Matrix factors = block.b;
    alignas(double) std::byte widened[kPartAcrossRows * sizeof(double)];
    if (factors.dtype != block.sumType()) {
      factors = Matrix::packedAt(block.sumType(), widened, block.depth);
      convertMatrix(factors, block.b, 1, block.depth);
    }
    const Plane sums{block.out, 0, itemSize(block.sumType())};
    const int64_t pass = std::max(kMinColumnsPerPass, kSumsPerTask / block.rows);
    for (int64_t k = 0; k < block.depth; k += pass) {
      loops.panel(sums, factors.plane.from(0, k), block.a.plane.transposed().from(k, 0), 1,
                  block.rows, std::min(pass, block.depth - k), k > 0);
      if (areSettled(block.dtype, block.out, block.rows)) return;
    }
  });
}

// For two matrices of one dtype whose columns are packed.
void dotAcross(const RowDots& dots, const InnerLoops& loops) {
  sumInParts(dots, kSumsPerTask, kPartAcrossRows, [&](const RowDots& block, Scratch&) {
    loops.dotsAcross(block.out, block.a.plane, block.b.plane, block.rows, block.depth);
  });
}

void dotRows(const RowDots& dots) {
  const DType sumType = dots.sumType();
  const auto isPacked = [&](const Matrix& x) { return x.hasPackedRows() || dots.depth == 1; };
  const auto isCrossed = [&](const Matrix& x) { return !isPacked(x) && x.plane.rowStride != 0; };
  const auto hasPackedColumns = [](const Matrix& x) { return x.transposed().hasPackedRows(); };
  const bool hasRows = dots.rows > 1;
  const InnerLoops* own = innerLoops(dots.a.dtype, sumType);
  if (own != nullptr && hasRows && !isComplex(sumType) && hasPackedColumns(dots.a) &&
      !isPacked(dots.a)) {
    if (dots.b.plane.rowStride == 0) return addColumns(dots, *own);
    if (dots.b.dtype == dots.a.dtype && hasPackedColumns(dots.b)) return dotAcross(dots, *own);
  }
  const bool gathersRows = hasRows && (isCrossed(dots.a) || isCrossed(dots.b));
  // A row of bools stops at its first true term, which parts would each look for anew.
  const bool isWhole = dots.dtype == DType::kBool && isPacked(dots.a) && isPacked(dots.b);
  const int64_t blockDepth =
      isWhole ? dots.depth : std::min(gathersRows ? kPartAcrossRows : kPartAlongRows, dots.depth);
  const int64_t blockRows = std::clamp<int64_t>(kTaskElements / blockDepth, 1, dots.rows);
  const int64_t blockBytes = blockRows * blockDepth * itemSize(sumType);
  const InnerLoops& loops = own != nullptr ? *own : innerLoops(sumType);
  const DType aType = own != nullptr ? dots.a.dtype : sumType;
  const InnerLoops::Dots kernel = dots.conjugatesA ? loops.conjugateDots : loops.dots;
  sumInParts(dots, blockRows, blockDepth, [&](const RowDots& block, Scratch& buffer) {
    const auto packed = [&](const Matrix& x, DType dtype, int64_t slot) {
      if (isPacked(x) && x.dtype == dtype) return x.plane;
      if (buffer.data() == nullptr) buffer = Scratch(2 * blockBytes);
      const bool isVector = x.plane.rowStride == 0;
      const Matrix copy =
          Matrix::packedAt(dtype, buffer.data() + slot * blockBytes, isVector ? 0 : block.depth);
      convertMatrix(copy, x, isVector ? 1 : block.rows, block.depth);
      return copy.plane;
    };
    kernel(block.out, packed(block.a, aType, 0), packed(block.b, sumType, 1), block.rows,
           block.depth);
  });
}

}  // namespace

void multiplyVectors(const Products& products) {
  const DType dtype = products.dtype;
  const int64_t depth = products.depth;
  const int64_t length = products.rows * products.columns;
  if (length == 1) {
    const Matrix left{products.leftType,
                      {products.left.data, products.leftStep, products.left.columnStride}};
    const Matrix right{products.rightType,
                       {products.right.data, products.rightStep, products.right.rowStride}};
    return dotRows(
        {dtype, products.count, depth, left, right, products.out, products.conjugatesLeft});
  }
  const double bytes = products.multipliesEach() * static_cast<double>(itemSize(dtype));
  parallelOverBatch(products.count, 30 + kNanosPerByte * bytes, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) {
      const Products one = products.at(index);
      Matrix matrix = one.leftRun().first;
      Matrix vector = one.rightRun().first.transposed();
      if (one.columns > 1) std::swap(matrix, vector);
      vector.plane.rowStride = 0;
      dotRows({dtype, length, depth, matrix, vector, one.out});
    }
  });
}

}  // namespace stridewise
