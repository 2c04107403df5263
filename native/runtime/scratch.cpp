#include "runtime/scratch.h"

#ifdef __linux__
#include <sys/mman.h>
#endif
#ifdef STRIDEWISE_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

#include "runtime/huge_page.h"
#include "runtime/memory_limit.h"

namespace stridewise {
namespace {

std::byte* alignUp(std::byte* address, int64_t alignment) {
  return address + (-reinterpret_cast<uintptr_t>(address) & (alignment - 1));
}

}  // namespace

std::byte* prepareMemory(std::byte* memory, int64_t capacity, int64_t used) {
  const int64_t slack = capacity - used;
  std::byte* start = slack < kCacheLine ? memory : alignUp(memory, kCacheLine);
#ifdef __linux__
  // Ask for huge pages: a page fault for every 4 KB costs several times the op that fills them.
  if (used >= kHugePage) {
    std::byte* huge = alignUp(memory, kHugePage);
    if (slack >= kHugePage) start = huge;
    madvise(huge, (memory + capacity - huge) / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
  return start;
}

Scratch::Scratch(int64_t bytes) {
  const int64_t capacity = bytes + (bytes >= kHugePage ? kHugePage : kCacheLine);
  requireRoom(bytes);
  memory_ = std::make_unique_for_overwrite<std::byte[]>(capacity);
  aligned_ = prepareMemory(memory_.get(), capacity, bytes);
  occupy(aligned_, bytes);
#ifdef STRIDEWISE_SANITIZE
  // The spare bytes that alignment leaves would otherwise hide an overrun from AddressSanitizer.
  ASAN_POISON_MEMORY_REGION(memory_.get(), aligned_ - memory_.get());
  ASAN_POISON_MEMORY_REGION(aligned_ + bytes, memory_.get() + capacity - (aligned_ + bytes));
#endif
}

}  // namespace stridewise
