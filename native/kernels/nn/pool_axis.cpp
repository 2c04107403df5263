#include "kernels/nn/pool_axis.h"

#include <algorithm>

#include "runtime/fault.h"
#include "runtime/instruction.h"
#include "runtime/scratch.h"

namespace stridewise {

PoolAxis PoolAxis::sliding(int64_t input, int64_t count, int64_t size, int64_t stride,
                           int64_t padding, bool countsPadding) {
  require(input > 0 && count > 0 && stride > 0 && padding >= 0 && padding < size);
  // The last window starts before the input ends, and passes the padding by less than a stride.
  require(count - 1 <= (input + padding - 1) / stride);
  require((count - 1) * stride + size < input + 2 * padding + stride);
  PoolAxis axis{stride, size, padding, WeighedVector<PoolWindow>(count)};
  for (int64_t index = 0; index < count; ++index) {
    const int64_t start = index * stride - padding;
    const int64_t begin = std::max<int64_t>(start, 0);
    const int64_t length = std::min(start + size, input) - begin;
    const int64_t padded = std::min(size, input + padding - start);
    axis.windows[index] = {begin, length, countsPadding ? padded : length};
  }
  return axis;
}

PoolAxis PoolAxis::listed(std::span<const double> numbers, int axis, int64_t input, int64_t count,
                          bool countsPadding) {
  require(numbers.size() == 6);
  const auto at = [&](int index) { return integerIn(numbers[3 * axis + index], 0, INT32_MAX); };
  return sliding(input, count, at(0), at(1), at(2), countsPadding);
}

PoolAxis PoolAxis::adaptive(int64_t input, int64_t count) {
  require(input > 0 && count > 0 && count <= INT32_MAX);
  // `index * input` could overflow, so the quotient and the remainder are scaled apart.
  const int64_t quotient = input / count;
  const int64_t remainder = input % count;
  if (remainder == 0) return sliding(input, count, quotient, quotient, 0, false);
  PoolAxis axis;
  axis.windows.resize(count);
  for (int64_t index = 0; index < count; ++index) {
    const int64_t begin = index * quotient + index * remainder / count;
    const int64_t end = (index + 1) * quotient + ceilDiv((index + 1) * remainder, count);
    axis.windows[index] = {begin, end - begin, end - begin};
  }
  return axis;
}

}  // namespace stridewise
