#include "placed_buffers.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace stridewise::testing {
namespace {

// Room for one buffer, poisoned, with as much unmapped on either side.
std::byte* guardedRoom(size_t index) {
  static std::byte* rooms[kMaxBuffers];
  if (rooms[index] == nullptr) {
    void* mapped =
        mmap(nullptr, size_t{3} * kMaxBufferBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    rooms[index] = static_cast<std::byte*>(mapped) + kMaxBufferBytes;
    if (mprotect(rooms[index], kMaxBufferBytes, PROT_READ | PROT_WRITE) != 0) std::abort();
    ASAN_POISON_MEMORY_REGION(rooms[index], kMaxBufferBytes);
  }
  return rooms[index];
}

Buffer place(Placement placement, size_t index, size_t size) {
  if (placement == Placement::kHeap) {
    // An ArrayBuffer of no bytes has no address either.
    return {size == 0 ? nullptr : new std::byte[size], size};
  }
  std::byte* data =
      guardedRoom(index) + (placement == Placement::kBeforeGuardPage ? kMaxBufferBytes - size : 0);
  ASAN_UNPOISON_MEMORY_REGION(data, size);
  return {data, size};
}

void fill(Buffer buffer, const std::vector<uint8_t>& pattern) {
  if (buffer.empty()) return;
  size_t filled = std::min(pattern.size(), buffer.size());
  if (filled == 0) {
    std::memset(buffer.data(), 0, buffer.size());
    return;
  }
  std::memcpy(buffer.data(), pattern.data(), filled);
  for (; filled < buffer.size(); filled *= 2) {
    std::memcpy(buffer.data() + filled, buffer.data(), std::min(filled, buffer.size() - filled));
  }
}

}  // namespace

PlacedBuffers::PlacedBuffers(const FuzzCase& input) : placement_(input.placement) {
  for (const auto& [size, pattern] : input.buffers) {
    fill(buffers_.emplace_back(place(placement_, buffers_.size(), size)), pattern);
  }
}

PlacedBuffers::~PlacedBuffers() {
  for (const Buffer buffer : buffers_) {
    if (placement_ == Placement::kHeap) {
      delete[] buffer.data();
    } else {
      ASAN_POISON_MEMORY_REGION(buffer.data(), buffer.size());
    }
  }
}

}  // namespace stridewise::testing
