// Stands in for memory.o of the pinned OpenBLAS, which the linker then leaves out. That file does
// not suit a process with workers: it reserves 128 MB for each core as it loads, retries for ever
// when memory runs out, and frees buffers that other threads are using at every fork and at exit.
//
// It rests on OpenBLAS's internals, so cmake/blas.cmake refuses a version that it was not made for.

#include "blas/blas_runtime.h"

#ifndef __APPLE__

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* openblas_get_config();

std::string stridewise::blasName() {
  // OpenBLAS builds the text in a static buffer, so two threads must not ask at once.
  static const std::string configuration = openblas_get_config();
  std::string name = configuration.substr(0, configuration.find(' ', configuration.find(' ') + 1));
#ifndef STRIDEWISE_PINNED_OPENBLAS
  name += " (system)";
#endif
  return name;
}

#endif

#ifdef STRIDEWISE_PINNED_OPENBLAS

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

#include "runtime/huge_page.h"
#include "runtime/scratch.h"
#include "runtime/simd.h"

namespace stridewise {
namespace {

// OpenBLAS's BUFFER_SIZE and a page; only the part that is used takes up memory.
constexpr int64_t kBufferBytes = (int64_t{128} << 20) + 4096;
// Its MAX_CPU_NUMBER.
constexpr int kMaxBlasThreads = 128;

class BufferPool {
 public:
  // Whether `count` buffers are now spare. If not, it has kept no new ones.
  bool reserve(size_t count) {
    const std::lock_guard lock(mutex_);
    return growTo(count);
  }

  // Null if there is no memory.
  void* take() {
    const std::lock_guard lock(mutex_);
    return growTo(1) ? pop() : nullptr;
  }

  void give(void* buffer) {
    const std::lock_guard lock(mutex_);
    spare_.push_back(buffer);
  }

  // Without memory for another buffer, sessions take turns.
  void* beginSession() {
    std::unique_lock lock(mutex_);
    while (!growTo(1)) {
      if (sessions_ == 0) throw std::bad_alloc();
      sessionEnded_.wait(lock);
    }
    ++sessions_;
    return pop();
  }

  void endSession(void* buffer) {
    const std::lock_guard lock(mutex_);
    spare_.push_back(buffer);
    --sessions_;
    sessionEnded_.notify_all();
  }

 private:
  void* pop() {
    void* buffer = spare_.back();
    spare_.pop_back();
    return buffer;
  }

  bool growTo(size_t count) {
    const size_t had = all_.size();
    try {
      while (spare_.size() < count) {
        spare_.reserve(all_.size() + 1);
        // Not a Scratch, which under a memory limit would count and touch every page.
        constexpr int64_t kCapacity = kBufferBytes + kHugePage;
        all_.push_back(std::make_unique_for_overwrite<std::byte[]>(kCapacity));
        spare_.push_back(prepareMemory(all_.back().get(), kCapacity, kBufferBytes));
      }
    } catch (const std::bad_alloc&) {
      spare_.resize(spare_.size() - (all_.size() - had));
      all_.resize(had);
    }
    return spare_.size() >= count;
  }

  std::mutex mutex_;
  std::condition_variable sessionEnded_;
  int sessions_ = 0;
  std::vector<std::unique_ptr<std::byte[]>> all_;
  std::vector<void*> spare_;
};

BufferPool& pool() {
  // Never destroyed: other threads may still be running ops while the process exits.
  static auto* const buffers = new BufferPool();
  return *buffers;
}

// The session's buffer, taken beforehand since no exception can pass through OpenBLAS.
thread_local void* ownBuffer = nullptr;
thread_local bool isOwnBufferFree = false;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" {

void gotoblas_dynamic_init();
void openblas_read_env();
int blas_thread_init();
void goto_set_num_threads(int threads);
extern int blas_omp_number_max;

void* gotoblas = nullptr;
int blas_cpu_number = 1;
int blas_num_threads = 1;

int blas_get_cpu_number() { return blas_num_threads; }

void* blas_memory_alloc(int) {
  if (isOwnBufferFree) {
    isOwnBufferFree = false;
    return ownBuffer;
  }
  while (true) {
    if (void* buffer = pool().take()) return buffer;
    // Another session took the buffer reserved for this call, and will give it back.
    std::this_thread::yield();
  }
}

void blas_memory_free(void* buffer) {
  if (buffer == ownBuffer) {
    isOwnBufferFree = true;
  } else {
    pool().give(buffer);
  }
}

#ifdef __x86_64__
const char* __real_getenv(const char* name);

// OpenBLAS picks its kernels by CPU model, and takes the slowest for a model newer than itself. It
// is told our SIMD level instead, which also keeps a setting meant for another program out.
const char* __wrap_getenv(const char* name) {
  // The only other fact about the CPU that decides the sizes of its blocks, in KiB. With this
  // fixed, the sizes that are tested on one machine are those of every machine.
  if (std::string_view(name) == "OPENBLAS_L2_SIZE") return "512";
  if (std::string_view(name) != "OPENBLAS_CORETYPE") return __real_getenv(name);
  if (simdLevel() == "avx512") return "SkylakeX";
  return simdLevel() == "avx2" ? "Haswell" : "Prescott";
}
#endif

#if defined(__linux__) && !defined(__GLIBC__)
// All that the archive, which was compiled for glibc, misses in musl.
int __isnan(double x) { return static_cast<int>(std::isnan(x)); }
int __isnanf(float x) { return static_cast<int>(std::isnan(x)); }
int __isinf(double x) { return std::isinf(x) ? static_cast<int>(std::copysign(1.0, x)) : 0; }
int __isinff(float x) { return __isinf(x); }
#endif
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace {

// Whether there was memory for it.
bool startTeam(int threads) {
  static bool hasTeam = false;
  const int size = std::min(threads, kMaxBlasThreads);
  // The team keeps a buffer for each thread, and a routine may take one more beside the session's.
  if (!pool().reserve(2 + std::max(size - (hasTeam ? blas_cpu_number : 0), 0))) return false;
  if (!hasTeam) blas_thread_init();
  hasTeam = true;
  blas_omp_number_max = kMaxBlasThreads;
  if (size != blas_cpu_number) goto_set_num_threads(size);
  return true;
}

}  // namespace

int enterBlas(int threads) {
  [[maybe_unused]] static const bool isStarted = [] {
    openblas_read_env();
    gotoblas_dynamic_init();
    return true;
  }();
  const bool hasTeam = threads > 1 && startTeam(threads);
  ownBuffer = pool().beginSession();
  isOwnBufferFree = true;
  return hasTeam ? threads : 1;
}

void leaveBlas() {
  pool().endSession(ownBuffer);
  ownBuffer = nullptr;
  isOwnBufferFree = false;
}

}  // namespace stridewise

#elif !defined(__APPLE__)

// The system's OpenBLAS manages its own memory and chooses its own kernels.
namespace stridewise {

int enterBlas(int threads) { return threads; }

void leaveBlas() {}

}  // namespace stridewise

#endif
