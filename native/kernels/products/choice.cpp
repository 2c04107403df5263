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

// For real matrices of the result's dtype.
bool suitsPacking(const Products& p) {
  return !suitsBlocks(p) && !(isFloat(p.dtype) && isBlasFaster(p));
}

void multiplyUnpacked(const Products& p) {
  if (p.isMixed() || isHalf(p.dtype)) {
    const bool isLong = p.depth > kMaxScalarDepth || p.columns > kMaxSmallSide;
    return suitsVectors(p) && isLong ? multiplyVectors(p) : multiplyConverted(p);
  }
  if (isTiny(p)) return multiplyTiny(p);
  if (hasFewTerms(p)) return multiplyScalars(p);
  if (suitsVectors(p)) return multiplyVectors(p);
  if (isComplex(p.dtype) || (isFloat(p.dtype) && !suitsBlocks(p))) return multiplyWithBlas(p);
  multiplyInBlocks(p);
}

}  // namespace

const Format* packedFormatOf(const Products& p, bool avoidsBlas) {
  if (isComplex(p.dtype) || hasVector(p) || isSmall(p)) return nullptr;
  if (!p.isMixed() && !isHalf(p.dtype) && !avoidsBlas && !suitsPacking(p)) return nullptr;
  return formatFor(p.shape(), p.leftRun(), p.rightRun(), sumTypeOf(p.dtype));
}

void multiplyPacked(const Format& format, const Products& p, const Epilogue& epilogue) {
  multiplyPacked(format, p.shape(), StoredFactor(p.leftRun()),
                 StoredFactor(p.rightRun().transposed()), epilogue);
}

void multiply(const Products& p) {
  const Format* format = packedFormatOf(p);
  if (format == nullptr) return multiplyUnpacked(p);
  multiplyPacked(*format, p, StoreEpilogue(p.outRun()));
}

}  // namespace stridewise
