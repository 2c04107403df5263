#pragma once

#include "runtime/view.h"

namespace stridewise {

// Rolls `from` into `to`, which has its shape and dtype, by `shifts[axis]` in [0, size) on each
// axis.
void rollInto(const View& to, const View& from, const int64_t* shifts);

// Rolls along one axis with a fixed amount of working memory.
void rollInPlace(const View& view, int axis, int64_t shift);

inline constexpr int64_t kMaxShortRowBytes = 512;

// Rolls each of `rows` packed rows of `rowBytes`, which is at most kMaxShortRowBytes.
void rollShortRows(std::byte* to, const std::byte* from, int64_t rows, int64_t rowBytes,
                   int64_t shiftBytes);

}  // namespace stridewise
