#pragma once

#include <cstdint>

#include "runtime/view.h"

namespace stridewise {

inline constexpr int64_t kMaxAxisSize = (int64_t{1} << 53) - 1;

// Fails at the first of the packed int64 `indices` outside [-size, size). `axis` is for the
// message, which leaves out a negative one.
void checkIndices(const View& indices, int64_t size, int64_t axis);

// For a bad index that a check does not find: another thread is writing them.
[[noreturn]] void failChangedIndices();

}  // namespace stridewise
