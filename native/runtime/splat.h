#pragma once

#include <cstring>

#include "runtime/block_op.h"

namespace stridewise {

// Repeats the element at `source`, which may be `target`, over kMaxVectorBytes.
inline void fillSplat(std::byte* target, const std::byte* source, int64_t width) {
  uint64_t pattern[2];
  const auto repeat = [&]<class T>(T element) {
    std::memcpy(&element, source, sizeof(T));
    pattern[0] = pattern[1] = element * (~uint64_t{0} / static_cast<T>(~T{0}));
  };
  switch (width) {
    case 1:
      repeat(uint8_t{});
      break;
    case 2:
      repeat(uint16_t{});
      break;
    case 4:
      repeat(uint32_t{});
      break;
    case 8:
      repeat(uint64_t{});
      break;
    default:
      std::memcpy(pattern, source, sizeof pattern);
  }
  for (size_t at = 0; at < kMaxVectorBytes; at += sizeof pattern) {
    std::memcpy(target + at, pattern, sizeof pattern);
  }
}

}  // namespace stridewise
