// Products whose right operand fits in registers: batches of transforms, and points times one.

#include <algorithm>
#include <cstring>

#include "kernels/products/product.h"

namespace stridewise {
namespace {

constexpr int64_t kRowsPerTask = 1024;

template <class T>
T elementAt(const std::byte* address) {
  return *reinterpret_cast<const T*>(address);
}

template <class T, int kDepth, int kColumns>
void multiplyFixed(const Products& products) {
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
      T sums[kColumns] = {};
      for (int k = 0; k < kDepth; ++k) {
        const T factor = elementAt<T>(left + k * p.left.columnStride);
#pragma omp simd
        for (int j = 0; j < kColumns; ++j) sums[j] += factor * right[k][j];
      }
      std::memcpy(out, sums, sizeof(sums));
    }
  }
}

using FixedKernel = void (*)(const Products&);

template <class T, int... kIndex>
constexpr auto fixedKernels(std::integer_sequence<int, kIndex...>) {
  return std::array<FixedKernel, sizeof...(kIndex)>{
      multiplyFixed<T, kIndex / kMaxTinySide + 1, kIndex % kMaxTinySide + 1>...};
}

template <class T>
constexpr auto kFixedKernels =
    fixedKernels<T>(std::make_integer_sequence<int, kMaxTinySide * kMaxTinySide>());

}  // namespace

void multiplyTiny(const Products& products) {
  const auto& kernels =
      products.dtype == DType::kFloat32 ? kFixedKernels<float> : kFixedKernels<double>;
  const FixedKernel kernel = kernels[(products.depth - 1) * kMaxTinySide + products.columns - 1];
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
