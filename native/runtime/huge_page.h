#pragma once

#include <cstdint>

namespace stridewise {

// Given this much slack, `prepareMemory` starts a large block on a huge page.
inline constexpr int64_t kHugePage = int64_t{2} << 20;

}  // namespace stridewise
