#pragma once

#include <string_view>
#include <vector>

namespace stridewise {

// The levels that both this binary and this CPU have, lowest first.
std::vector<std::string_view> simdLevels();

// The level in use: the highest, unless STRIDEWISE_SIMD caps it.
std::string_view simdLevel();

}  // namespace stridewise
