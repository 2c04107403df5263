#include "runtime/memory_limit.h"

#include <atomic>
#include <limits>
#include <new>

#ifdef __linux__
#include <unistd.h>

#include <fstream>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace stridewise {
namespace {

// A request counts as large once it reaches the limit divided by this.
constexpr int64_t kLargeFraction = 64;
constexpr int64_t kSmallestPage = 4096;

std::atomic<int64_t> limit{std::numeric_limits<int64_t>::max()};
std::atomic<int64_t> largestRequest{std::numeric_limits<int64_t>::max()};

bool isLarge(int64_t bytes) { return bytes >= limit / kLargeFraction; }

// Leaves out pages that are mapped from files, because the kernel can drop those.
int64_t residentBytes() {
#ifdef __linux__
  int64_t mapped = 0;
  int64_t resident = 0;
  int64_t ofFiles = 0;
  if (std::ifstream("/proc/self/statm") >> mapped >> resident >> ofFiles) {
    return (resident - ofFiles) * sysconf(_SC_PAGESIZE);
  }
#endif
  return 0;
}

}  // namespace

void setMemoryLimit(int64_t bytes) { limit = bytes; }

void setLargestRequest(int64_t bytes) { largestRequest = bytes; }

bool hasRoomFor(int64_t bytes) {
  if (bytes > largestRequest) return false;
  // The margin is for the small requests that follow, which are not checked.
  return !isLarge(bytes) || bytes <= limit - 4 * (limit / kLargeFraction) - residentBytes();
}

void requireRoom(int64_t bytes) {
  if (!hasRoomFor(bytes)) throw std::bad_alloc();
}

void occupy(std::byte* memory, int64_t bytes) {
  if (!isLarge(bytes)) return;
  for (int64_t at = 0; at < bytes; at += kSmallestPage) memory[at] = std::byte{};
}

void releaseFreePages() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace stridewise
