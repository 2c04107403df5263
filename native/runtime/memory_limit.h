// Under a container's memory limit an allocation succeeds, and the kernel ends the process when the
// pages are touched. So a large request is refused unless it fits beside what is already in use.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace stridewise {

// The limit applies to the whole process. There is none until this is called.
void setMemoryLimit(int64_t bytes);

// Caps single requests, for a host whose malloc ends the process above a certain size.
void setLargestRequest(int64_t bytes);

// A request that is small compared with both of those limits always has room.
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

// Use this for any list whose length a caller can make large, so that its memory is checked.
template <class T>
using WeighedVector = std::vector<T, WeighingAllocator<T>>;

}  // namespace stridewise
