// Chooses the way to multiply.

#include <algorithm>

#include "kernels/products/packed/format_choice.h"
#include "kernels/products/packed/store_epilogue.h"
#include "kernels/products/product.h"

namespace stridewise {
namespace {

// Up to here, packing the operands costs more than it gains.
constexpr int64_t kMaxSmallSide = 16;
constexpr int64_t kMaxNarrowSide = 256;
constexpr int64_t kMinLongSide = 128;
constexpr int64_t kMaxScalarDepth = 7;
constexpr double kMaxScalarTerms = 128;
constexpr double kMaxTermsInBlocks = 32768;

bool isFloat(DType dtype) { return dtype == DType::kFloat32 || dtype == DType::kFloat64; }

bool hasVector(const Products& p) { return p.rows == 1 || p.columns == 1; }

bool hasFewTerms(const Products& p) {
  if (p.dtype == DType::kBool) return false;
  if (p.rows == 1 && p.columns == 1) return p.depth <= kMaxScalarDepth;
  return (isComplex(p.dtype) || hasVector(p)) && p.multipliesEach() <= kMaxScalarTerms;
}

bool suitsVectors(const Products& p) {
  return isComplex(p.dtype) ? p.rows == 1 && p.columns == 1 : hasVector(p);
}

bool isSmall(const Products& p) { return p.depth <= kMaxSmallSide && p.columns <= kMaxSmallSide; }

// For operands of the result's dtype.
bool suitsBlocks(const Products& p) {
  if (isSmall(p)) return true;
  // Blocks are symmetric as they come, and a shallow product costs less than mirroring it.
  if (isFloat(p.dtype)) return p.depth <= kMaxSmallSide && p.isSymmetric();
  // Their sums are no wider than the operands, so more of them fit a vector.
  return p.depth <= kMaxSmallSide || p.multipliesEach() <= kMaxTermsInBlocks;
}

// For float32 and float64. BLAS packs both operands, and is as fast or a few percent faster when
// both are large. Beside a narrow operand we read the long one where it lies, and are up to 1.7
// times faster.
bool isBlasFaster([[maybe_unused]] const Products& p) {
#ifdef __APPLE__
  // Accelerate has the CPU's matrix unit.
  return true;
#else
  const auto [narrow, longer] = std::minmax(p.rows, p.columns);
  const MatrixRun lines = p.rows > p.columns ? p.leftRun() : p.rightRun().transposed();
  return narrow > kMaxNarrowSide || longer < std::max(2 * narrow, kMinLongSide) ||
         !lines.first.hasPackedRows() || isDeep(p, 2);
#endif
}

bool multiplyIfPackable(const Products& p) {
  const ProductShape shape{p.count, p.rows, p.columns, p.depth};
  const Format* format = formatFor(shape, p.leftRun(), p.rightRun(), sumTypeOf(p.dtype));
  if (format == nullptr) return false;
  multiplyPacked(*format, shape, StoredFactor(p.leftRun()), StoredFactor(p.rightRun().transposed()),
                 StoreEpilogue(p.outRun()));
  return true;
}

void multiplyMixed(const Products& p) {
  const bool isLong = p.depth > kMaxScalarDepth || p.columns > kMaxSmallSide;
  if (suitsVectors(p) && isLong) return multiplyVectors(p);
  if (isSmall(p) || !multiplyIfPackable(p)) multiplyConverted(p);
}

}  // namespace

void multiply(const Products& p) {
  if (p.isMixed() || isHalf(p.dtype)) return multiplyMixed(p);
  if (isTiny(p)) return multiplyTiny(p);
  if (hasFewTerms(p)) return multiplyScalars(p);
  if (suitsVectors(p)) return multiplyVectors(p);
  if (isComplex(p.dtype)) return multiplyWithBlas(p);
  if (suitsBlocks(p)) return multiplyInBlocks(p);
  if (isFloat(p.dtype) && isBlasFaster(p)) return multiplyWithBlas(p);
  if (!multiplyIfPackable(p)) multiplyInBlocks(p);
}

}  // namespace stridewise
