#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace stridewise {

inline constexpr int64_t kCacheLine = 64;

constexpr int64_t ceilDiv(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr int64_t roundUp(int64_t value, int64_t multiple) {
  return ceilDiv(value, multiple) * multiple;
}

// Uninitialised working memory, aligned to a cache line. Throws std::bad_alloc.
class Scratch {
 public:
  Scratch() = default;
  explicit Scratch(int64_t bytes);

  std::byte* data() const { return aligned_; }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(aligned_);
  }

 private:
  std::unique_ptr<std::byte[]> memory_;
  std::byte* aligned_ = nullptr;
};

// Readies fresh memory, of which `used` bytes are about to be written, and returns the first
// address in it that suits those bytes. The slack, `capacity - used`, pays for the alignment.
std::byte* prepareMemory(std::byte* memory, int64_t capacity, int64_t used);

}  // namespace stridewise
