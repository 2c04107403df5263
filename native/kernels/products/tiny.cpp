// Products whose right operand fits in registers: batches of transforms, and points times one.

#include <algorithm>
#include <cstring>

#include "kernels/products/product.h"

namespace stridewise {
namespace {

constexpr int kMaxSide = 4;
// For a single column.
constexpr int kMaxDepth = 7;
constexpr int64_t kRowsPerTask = 1024;
constexpr auto kTinyTypes = Types<uint32_t, uint64_t, float, double>();

template <class T>
T elementAt(const std::byte* address) {
  return *reinterpret_cast<const T*>(address);
}

template <class T, int kDepth, int kColumns>
void multiplyFixed(const Products& products) {
  // SSE2 multiplies integers slowly, and 64 bits keep the compiler from using it.
  using Sum = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
  const Products p = products;
  T* out = reinterpret_cast<T*>(p.out);
  for (int64_t index = 0; index < p.count; ++index) {
    T right[kDepth][kColumns];
    for (int k = 0; k < kDepth; ++k) {
      const std::byte* row = p.right.at(k, 0) + index * p.rightStep;
      if (p.right.columnStride == sizeof(T)) {
        std::memcpy(right[k], row, sizeof(right[k]));
        continue;
      }
      for (int j = 0; j < kColumns; ++j) right[k][j] = elementAt<T>(row + j * p.right.columnStride);
    }
    const std::byte* left = p.left.data + index * p.leftStep;
    for (int64_t row = 0; row < p.rows; ++row, left += p.left.rowStride, out += kColumns) {
      Sum sums[kColumns] = {};
      for (int k = 0; k < kDepth; ++k) {
        const Sum factor = elementAt<T>(left + k * p.left.columnStride);
#pragma omp simd if (std::is_floating_point_v<T>)
        for (int j = 0; j < kColumns; ++j) sums[j] += factor * right[k][j];
      }
      std::copy_n(sums, kColumns, out);
    }
  }
}

using FixedKernel = void (*)(const Products&);

template <class T, int... kIndex>
FixedKernel forMatrix(int64_t depth, int64_t columns, std::integer_sequence<int, kIndex...>) {
  static constexpr FixedKernel kKernels[] = {
      multiplyFixed<T, kIndex / kMaxSide + 1, kIndex % kMaxSide + 1>...};
  return kKernels[(depth - 1) * kMaxSide + columns - 1];
}

template <class T, int... kIndex>
FixedKernel forColumn(int64_t depth, std::integer_sequence<int, kIndex...>) {
  static constexpr FixedKernel kKernels[] = {multiplyFixed<T, kIndex + 1, 1>...};
  return kKernels[depth - 1];
}

FixedKernel kernelFor(const Products& p) {
  FixedKernel kernel = nullptr;
  visit(unsignedIfInteger(p.dtype), kTinyTypes, [&]<class T>() {
    kernel = p.columns == 1 ? forColumn<T>(p.depth, std::make_integer_sequence<int, kMaxDepth>())
                            : forMatrix<T>(p.depth, p.columns,
                                           std::make_integer_sequence<int, kMaxSide * kMaxSide>());
  });
  return kernel;
}

}  // namespace

bool isTiny(const Products& p) {
  const int64_t width = itemSize(p.dtype);
  if (width < 4 || isComplex(p.dtype)) return false;
  if (std::max(p.columns, p.depth) <= kMaxSide) return true;
  // Packed columns are added up faster in vectors.
  const bool hasPackedColumns = p.rows == 1 ? p.leftStep == width : p.left.rowStride == width;
  return p.columns == 1 && p.depth <= kMaxDepth && !hasPackedColumns;
}

void multiplyTiny(const Products& products) {
  const FixedKernel kernel = kernelFor(products);
  const double nanosPerRow = 0.5 + 0.25 * static_cast<double>(products.depth);
  const double nanosEach = nanosPerRow * static_cast<double>(products.rows);
  parallelOverBatch(products.count, nanosEach, [&](int64_t first, int64_t last) {
    if (products.rows <= kRowsPerTask) {
      Products some = products.at(first);
      some.count = last - first;
      return kernel(some);
    }
    for (int64_t index = first; index < last; ++index) {
      parallelFor(products.rows, nanosPerRow, [&](int64_t begin, int64_t end) {
        Products some = products.at(index);
        some.rows = end - begin;
        some.left = some.left.from(begin, 0);
        some.out += begin * some.columns * itemSize(some.dtype);
        kernel(some);
      });
    }
  });
}

}  // namespace stridewise
