#include "kernels/products/product.h"
#include "kernels/support/complex_math.h"
#include "runtime/op_table.h"
#include "runtime/run_cursor.h"

namespace stridewise {
namespace {

// a b - c d
template <class T>
T differenceOfProducts(T a, T b, T c, T d) {
  if constexpr (kIsComplex<T>) {
    return complexMultiply(a, b) - complexMultiply(c, d);
  } else {
    using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
    return static_cast<T>(Wide{a} * b - Wide{c} * d);
  }
}

template <class T>
void crossEach(const Loop& loop, std::array<int64_t, 3> strides) {
  parallelFor(loop.size, 3, [&loop, strides](int64_t begin, int64_t end) {
    RunCursor<3> cursor(loop, begin);
    for (int64_t position = begin; position < end; ++position) {
      const auto starts = cursor.take();
      const auto at = [&](int operand, int axis) -> T& {
        return *reinterpret_cast<T*>(starts[operand] + axis * strides[operand]);
      };
      const T a[] = {at(1, 0), at(1, 1), at(1, 2)};
      const T b[] = {at(2, 0), at(2, 1), at(2, 2)};
      at(0, 0) = differenceOfProducts(a[1], b[2], a[2], b[1]);
      at(0, 1) = differenceOfProducts(a[2], b[0], a[0], b[2]);
      at(0, 2) = differenceOfProducts(a[0], b[1], a[1], b[0]);
    }
  });
}

// The vectors lie along the last axis of each operand. The inputs' other axes are broadcast.
void cross(const Instruction& instruction) {
  View starts[] = {instruction.output(), instruction.input(0), instruction.input(1)};
  std::array<int64_t, 3> strides{};
  for (int operand = 0; operand < 3; ++operand) {
    View& view = starts[operand];
    require(view.dtype == starts[0].dtype && view.rank > 0 && view.shape[view.rank - 1] == 3);
    strides[operand] = view.strides[--view.rank];
  }
  const Loop loop{&starts[0], &starts[1], &starts[2]};
  visit(unsignedIfInteger(starts[0].dtype), kUnsigned + kFloats + kComplexes,
        [&]<class T>() { crossEach<T>(loop, strides); });
}

const OpFamily family([](OpTable& ops) { ops.define("cross", cross); });

}  // namespace
}  // namespace stridewise
