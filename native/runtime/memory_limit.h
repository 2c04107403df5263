// Under a container's memory limit an allocation succeeds, and the kernel ends the process when the
// pages are touched. So each large request is first weighed against what the process already holds.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace stridewise {

// For the whole process. There is none until this is called.
void setMemoryLimit(int64_t bytes);

// For a host whose malloc ends the process above a certain size.
void setLargestRequest(int64_t bytes);

// Always true of a request that is small beside both.
bool hasRoomFor(int64_t bytes);

// Throws std::bad_alloc unless there is room.
void requireRoom(int64_t bytes);

// Writes to each page of a large, fresh allocation, so that the next request finds it counted.
void occupy(std::byte* memory, int64_t bytes);

// Hands the allocator's free pages back to the system. Until then they count as resident.
void releaseFreePages();

template <class T>
struct WeighingAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  WeighingAllocator() = default;
  template <class Other>
  explicit WeighingAllocator(const WeighingAllocator<Other>&) {}
  bool operator==(const WeighingAllocator&) const = default;

  T* allocate(size_t count) {
    const auto bytes = static_cast<int64_t>(count * sizeof(T));
    requireRoom(bytes);
    T* memory = std::allocator<T>().allocate(count);
    occupy(reinterpret_cast<std::byte*>(memory), bytes);
    return memory;
  }

  void deallocate(T* memory, size_t count) { std::allocator<T>().deallocate(memory, count); }
};

// For any list whose length a caller can make large.
template <class T>
using WeighedVector = std::vector<T, WeighingAllocator<T>>;

}  // namespace stridewise
