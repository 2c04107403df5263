#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/op_table.h"
#include "runtime/run_cursor.h"

namespace stridewise {
namespace {

template <class T>
T scaledNorm(const std::byte* vector, int64_t length, int64_t stride) {
  const auto magnitude = [&](int64_t index) -> double {
    return std::abs(*reinterpret_cast<const T*>(vector + index * stride));
  };
  double largest = 0;
  for (int64_t index = 0; index < length; ++index) largest = std::max(largest, magnitude(index));
  if (largest == 0 || std::isinf(largest)) return static_cast<T>(largest);
  double sum = 0;
  for (int64_t index = 0; index < length; ++index) {
    const double ratio = magnitude(index) / largest;
    sum += ratio * ratio;
  }
  return static_cast<T>(largest * std::sqrt(sum));
}

// Inputs: the sums of the squares of some vectors, and those vectors along a last axis. A vector is
// read again only if its squares overflowed or underflowed.
void rootOfSquares(const Instruction& instruction) {
  const View& out = instruction.output();
  const View& sums = instruction.input(0);
  const View& vectors = instruction.input(1);
  require(vectors.rank > 0 && sums.dtype == out.dtype && vectors.dtype == out.dtype);
  const int64_t length = vectors.shape[vectors.rank - 1];
  const int64_t stride = vectors.strides[vectors.rank - 1];
  const View starts = vectors.withoutAxis(vectors.rank - 1);
  const Loop loop{&out, &sums, &starts};
  // A vector that served many results could be read again for each, with no chance to cancel.
  require(loop.size == starts.size());
  visit(out.dtype, kFloats, [&]<class T>() {
    const T smallest = std::numeric_limits<T>::min() * static_cast<T>(length);
    parallelFor(loop.size, 2, [&](int64_t begin, int64_t end) {
      RunCursor<3> cursor(loop, begin);
      for (int64_t position = begin; position < end; ++position) {
        const auto [norm, squares, vector] = cursor.take();
        const T sum = *reinterpret_cast<const T*>(squares);
        const bool isLost = sum < smallest || std::isinf(sum);
        *reinterpret_cast<T*>(norm) =
            isLost ? scaledNorm<T>(vector, length, stride) : std::sqrt(sum);
      }
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("rootOfSquares", rootOfSquares); });

}  // namespace
}  // namespace stridewise
