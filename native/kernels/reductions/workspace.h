#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/scratch.h"

namespace stridewise {

// A thread's buffers, each on a cache line of its own. Small ones cost no allocation.
template <size_t kCount>
class Workspace {
 public:
  explicit Workspace(const std::array<int64_t, kCount>& sizes) {
    int64_t total = 0;
    for (const int64_t size : sizes) total += roundUp(size, kCacheLine);
    if (total > kLocalBytes) heap_ = Scratch(total);
    std::byte* next = total > kLocalBytes ? heap_.data() : local_;
    for (size_t index = 0; index < kCount; ++index) {
      buffers_[index] = next;
      next += roundUp(sizes[index], kCacheLine);
    }
  }

  std::byte* operator[](size_t index) const { return buffers_[index]; }

 private:
  static constexpr int64_t kLocalBytes = int64_t{16} << 10;

  alignas(kCacheLine) std::byte local_[kLocalBytes];
  Scratch heap_;
  std::array<std::byte*, kCount> buffers_;
};

}  // namespace stridewise
