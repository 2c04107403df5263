// A splat is one element repeated over the widest vector, so that a kernel can load it as it loads
// an array. Every splat is filled by a function in this file.

#pragma once

#include <cstring>

#include "runtime/block_op.h"
#include "runtime/copy_tile.h"

namespace stridewise {

inline constexpr int64_t kSplatBytes = kMaxVectorBytes;

// Makes a splat of the element at `source`, which may be `target`.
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
  for (size_t at = 0; at < kSplatBytes; at += sizeof pattern) {
    std::memcpy(target + at, pattern, sizeof pattern);
  }
}

// Makes `count` splats side by side, of elements that are `stride` bytes apart.
inline void fillSplats(std::byte* target, std::byte* source, int64_t stride, int64_t count,
                       int64_t width) {
  tileCopier(width)({target, kSplatBytes, width}, {source, stride, 0}, count, kSplatBytes / width);
}

}  // namespace stridewise
