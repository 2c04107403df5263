// Products of so few terms that setting up vectors, or calling BLAS, would cost more than they do.

#include "kernels/products/product.h"
#include "kernels/support/complex_math.h"

namespace stridewise {
namespace {

template <class T>
void multiplyEach(const Products& products) {
  // Narrow integers would be promoted to int, which must not overflow.
  using Sum = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
  const Products p = products;
  T* out = reinterpret_cast<T*>(p.out);
  for (int64_t index = 0; index < p.count; ++index) {
    for (int64_t row = 0; row < p.rows; ++row) {
      for (int64_t column = 0; column < p.columns; ++column) {
        const std::byte* left = p.left.at(row, 0) + index * p.leftStep;
        const std::byte* right = p.right.at(0, column) + index * p.rightStep;
        Sum sum{};
        for (int64_t k = 0; k < p.depth; ++k) {
          const Sum a = *reinterpret_cast<const T*>(left + k * p.left.columnStride);
          const Sum b = *reinterpret_cast<const T*>(right + k * p.right.rowStride);
          if constexpr (kIsComplex<T>) {
            sum += complexMultiply(p.conjugatesLeft ? std::conj(a) : a, b);
          } else {
            sum += a * b;
          }
        }
        *out++ = static_cast<T>(sum);
      }
    }
  }
}

}  // namespace

void multiplyScalars(const Products& products) {
  const double nanosEach = 2 + products.multipliesEach() * (isComplex(products.dtype) ? 1.5 : 0.6);
  parallelFor(products.count, nanosEach, [&](int64_t begin, int64_t end) {
    Products some = products.at(begin);
    some.count = end - begin;
    visit(unsignedIfInteger(some.dtype), kUnsigned + kFloats + kComplexes,
          [&]<class T>() { multiplyEach<T>(some); });
  });
}

}  // namespace stridewise
