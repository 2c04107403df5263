// Under a container's memory limit an allocation succeeds, and the kernel ends the process when the
// pages are touched. So each large request is first weighed against what the process already holds.

#pragma once

#include <cstddef>
#include <cstdint>

namespace stridewise {

// For the whole process. There is none until this is called.
void setMemoryLimit(int64_t bytes);

// For a host whose malloc ends the process above a certain size.
void setLargestRequest(int64_t bytes);

// Always true of a request that is small beside both.
bool hasRoomFor(int64_t bytes);

// Throws std::bad_alloc unless there is room.
void requireRoom(int64_t bytes);

template <class T>
void requireRoomFor(int64_t count) {
  requireRoom(count * int64_t{sizeof(T)});
}

// Writes to each page of a large, fresh allocation, so that the next request finds it counted.
void occupy(std::byte* memory, int64_t bytes);

// Hands the allocator's free pages back to the system. Until then they count as resident.
void releaseFreePages();

}  // namespace stridewise
