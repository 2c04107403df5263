#pragma once

#include <cstdint>
#include <span>

#include "runtime/memory_limit.h"

namespace stridewise {

// The part of a window that lies inside the input, along one axis. It is never empty.
struct PoolWindow {
  int64_t begin;
  int64_t length;
  // What this axis contributes to the divisor of an average.
  int64_t divisor;
};

// The windows along the height or the width.
struct PoolAxis {
  // 0 if the windows are not evenly spaced. The other two then mean nothing.
  int64_t stride = 0;
  int64_t size = 0;
  int64_t padding = 0;
  WeighedVector<PoolWindow> windows;

  // Both require that `input` and `count` are positive, and suit the other arguments.
  static PoolAxis sliding(int64_t input, int64_t count, int64_t size, int64_t stride,
                          int64_t padding, bool countsPadding);
  static PoolAxis adaptive(int64_t input, int64_t count);

  // `numbers` are the size, the stride and the padding along the height, which is axis 0, and then
  // along the width.
  static PoolAxis listed(std::span<const double> numbers, int axis, int64_t input, int64_t count,
                         bool countsPadding);
};

}  // namespace stridewise
