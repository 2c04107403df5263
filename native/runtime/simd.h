#pragma once

#include <string_view>
#include <vector>

namespace stridewise {

// The levels that both this binary and this CPU have, lowest first.
std::vector<std::string_view> simdLevels();

// The level in use: the highest, unless STRIDEWISE_SIMD caps it.
std::string_view simdLevel();

// Whether the CPU can, at that level, sum the products of four bytes in one instruction: VNNI, or
// NEON's dot products.
bool hasByteDots();

// Whether it can do so for two bfloat16, and faster than in float32.
bool hasBFloatDots();

}  // namespace stridewise
