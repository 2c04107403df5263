#include "kernels/products/packed/format_choice.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/threads.h"

namespace stridewise {
namespace {

// With fewer rows or columns, looking through the operands would cost more than bfloat16 saves.
constexpr int64_t kMinBFloatSide = 32;

// Whether any is below 2^-56 and not zero. If none is, no product or sum of them is subnormal.
bool hasTinyValues(const uint16_t* bits, int64_t stride, int64_t count) {
  constexpr int16_t kLeast = (127 - 56) << 7;
  int16_t least = kLeast;
  // Taking 1 away makes a zero the largest magnitude.
  for (int64_t i = 0; i < count; ++i) {
    least = std::min(least, static_cast<int16_t>((bits[i * stride] - 1) & 0x7fff));
  }
  return least < kLeast - 1;
}

bool hasTinyValues(const MatrixRun& matrices, int64_t count, int64_t rows, int64_t columns) {
  if (std::abs(matrices.first.plane.rowStride) < std::abs(matrices.first.plane.columnStride)) {
    return hasTinyValues(matrices.transposed(), count, columns, rows);
  }
  for (int64_t item = 0; item < (matrices.step == 0 ? 1 : count); ++item) {
    const Plane plane = matrices.at(item).plane;
    for (int64_t row = 0; row < rows; ++row) {
      JobScope::throwIfCancelled();
      const auto* bits = reinterpret_cast<const uint16_t*>(plane.at(row, 0));
      if (hasTinyValues(bits, plane.columnStride / 2, columns)) return true;
    }
  }
  return false;
}

bool suitsBFloats(const ProductShape& shape, const MatrixRun& left, const MatrixRun& right) {
  return left.first.dtype == DType::kBFloat16 && right.first.dtype == DType::kBFloat16 &&
         std::min(shape.rows, shape.columns) >= kMinBFloatSide && bfloatFormat() != nullptr &&
         !hasTinyValues(left, shape.count, shape.rows, shape.depth) &&
         !hasTinyValues(right, shape.count, shape.depth, shape.columns);
}

}  // namespace

const Format* formatFor(const ProductShape& shape, const MatrixRun& left, const MatrixRun& right,
                        DType sumType) {
  const bool isInteger = sumType >= DType::kInt8 && sumType <= DType::kUint64;
  if (isByte(left.first.dtype) && isByte(right.first.dtype) && !isComplex(sumType)) {
    // Sums that wrap in int32 are still right in a dtype that is no wider.
    const bool mayWrap = isInteger && itemSize(sumType) <= itemSize(DType::kInt32);
    if (mayWrap || shape.depth <= kMaxExactDepth) return &integerFormat();
  }
  if (sumType == DType::kFloat32 && suitsBFloats(shape, left, right)) return bfloatFormat();
  return sumType == DType::kFloat32 || sumType == DType::kFloat64 ? &floatFormat(sumType) : nullptr;
}

}  // namespace stridewise
