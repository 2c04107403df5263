// Keeps Apple's Accelerate from ending the process, and from starting threads under ours.

#ifdef __APPLE__

#include <dlfcn.h>

#include "blas/blas_runtime.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void SetBLASParamErrorProc(void (*)(const char*, const char*, const int*, const int*));

namespace stridewise {
namespace {

// Accelerate's BLAS_THREADING, which each calling thread sets for itself.
enum class Threading : unsigned { kMany, kOne };

// They are looked up by name, since macOS has them only from version 15 on.
const auto getThreading =
    reinterpret_cast<Threading (*)()>(dlsym(RTLD_DEFAULT, "BLASGetThreading"));
const auto setThreading =
    reinterpret_cast<int (*)(Threading)>(dlsym(RTLD_DEFAULT, "BLASSetThreading"));
const bool hasThreading = getThreading != nullptr && setThreading != nullptr;

// Other code on this thread may use Accelerate too, and gets its setting back.
thread_local Threading outerThreading = Threading::kMany;

}  // namespace

std::string blasName() { return "Accelerate"; }

int enterBlas(int threads) {
  // Accelerate does not call our xerbla_, and its own handler ends the process.
  [[maybe_unused]] static const bool hasHandler = [] {
    SetBLASParamErrorProc(
        [](const char*, const char*, const int*, const int*) { noteBlasComplaint(); });
    return true;
  }();
  if (hasThreading) {
    outerThreading = getThreading();
    setThreading(threads > 1 ? Threading::kMany : Threading::kOne);
  }
  return threads;
}

void leaveBlas() {
  if (hasThreading) setThreading(outerThreading);
}

}  // namespace stridewise

#endif
